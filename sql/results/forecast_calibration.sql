create or replace table main.forecast_calibration as
with outcomes as (
    select
        is_backtest,
        unnest(['home_win', 'draw', 'away_win', 'over_2_5', 'both_score']) as outcome,
        unnest([home_win_prob, draw_prob, away_win_prob, over_2_5_prob, both_score_prob]) as prob,
        unnest([home_won, drawn, away_won, was_over, both_scored]) as happened
    from internal.forecast_results
)

select
    is_backtest,
    outcome,
    floor(prob * 10)::integer + 1 as bin,
    count(*) as matches,
    round(avg(prob), 8) as mean_prob,
    round(avg(happened), 8) as real_rate
from outcomes
group by all
order by all;
