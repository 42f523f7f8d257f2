-- Each judged forecast beside what happened: the backtest's, and the last one made before a match.
create or replace table internal.forecast_results as
select
    f.match_id,
    f.is_backtest,
    m.league,
    m.season,
    f.home_xg + f.away_xg as goals_expected,
    m.home_goals + m.away_goals as goals_scored,
    f.over_2_5_prob,
    f.both_score_prob,
    (m.home_goals + m.away_goals > 2)::integer as was_over,
    (least(m.home_goals, m.away_goals) > 0)::integer as both_scored,
    f.home_win_prob,
    f.draw_prob,
    f.away_win_prob,
    (m.home_goals > m.away_goals)::integer as home_won,
    (m.home_goals = m.away_goals)::integer as drawn,
    (m.home_goals < m.away_goals)::integer as away_won
from main.forecasts as f
inner join main.matches as m on f.match_id = m.match_id
where m.is_played and not m.is_placeholder and f.made_on <= m.match_date
qualify f.made_on = max(f.made_on) over (partition by f.match_id, f.is_backtest)
order by f.match_id, f.is_backtest;
