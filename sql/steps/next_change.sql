-- The first day after `today` on which the date alone can change a forecast.
with days as (
    select if(is_played, match_date + 1, match_date - getvariable('days_ahead')) as day
    from main.matches
    union all
    select ruled_on + 1 as day from main.rulings
    union all
    -- The days on which a season joins or leaves seasons_in_progress.
    select unnest([min(match_date) - 60, max(match_date) + 15, make_date(season + 1, 9, 1)]) as day
    from main.matches
    group by league, season
)

select coalesce(min(day), date '9999-01-01') as day from days
where day > getvariable('today');
