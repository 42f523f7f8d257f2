-- Only for fixtures that are held.
-- Two homes' files can be merged, and then hold the same forecast twice.
create or replace temp table once as
select f.* replace (m.league as league, m.season as season)
from frozen as f
inner join main.matches as m on f.match_id = m.match_id
qualify row_number() over (partition by f.match_id, f.made_on) = 1;

insert into main.forecasts by name
select
    * exclude (grid),
    false as is_backtest
from once;

-- A grid is stored flat, row by row.
insert into main.forecast_probabilities
with cells as (
    select
        match_id,
        made_on,
        unnest(grid) as prob,
        generate_subscripts(grid, 1) - 1 as cell,
        sqrt(len(grid))::integer as size
    from once
)

select
    match_id,
    made_on,
    cell // size as home_goals,
    cell % size as away_goals,
    prob
from cells
where prob > 1e-9;
