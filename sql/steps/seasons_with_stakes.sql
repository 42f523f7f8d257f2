-- Each season that is not over, with the last day on which anything of it was forecast.
with days as (
    select
        league,
        season,
        made_on
    from main.season_forecasts
    union all
    select
        f.league,
        f.season,
        f.made_on
    from main.forecasts as f
    semi join main.season_forecasts as s on f.league = s.league and f.season = s.season
    where not f.is_backtest
)

select
    d.league,
    d.season,
    max(d.made_on) as made_on
from days as d
inner join main.seasons as s on d.league = s.league and d.season = s.season
where not s.is_over
group by d.league, d.season
order by d.league, d.season;
