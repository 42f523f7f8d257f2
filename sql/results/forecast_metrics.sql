create or replace table main.forecast_metrics as
select
    is_backtest,
    league,
    season,
    count(*) as matches,
    round(avg(pow(home_win_prob - home_won, 2) + pow(away_win_prob - away_won, 2)) / 2, 8) as rps,
    round(
        -avg(ln(home_win_prob * home_won + draw_prob * drawn + away_win_prob * away_won)), 8
    ) as log_loss,
    round(sum(goals_expected), 6) as goals_expected,
    sum(goals_scored)::integer as goals_scored,
    round(sum(goals_expected) / nullif(sum(goals_scored), 0), 6) as expected_per_goal,
    round(avg(over_2_5_prob), 8) as over_2_5_prob,
    round(avg(was_over), 8) as over_2_5_rate,
    round(avg(both_score_prob), 8) as both_score_prob,
    round(avg(both_scored), 8) as both_score_rate
from internal.forecast_results
group by all
order by all;
