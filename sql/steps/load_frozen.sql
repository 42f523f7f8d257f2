-- Load the frozen forecasts of fixtures that are held. A match's id changes when Understat first
-- gives it one, so a forecast whose id is gone is placed by its two clubs' names. If one of those
-- names is no longer known, it is placed by the other club and the day.
create or replace temp table moved as
select distinct
    f.match_id as old_id,
    m.match_id
from frozen as f
anti join main.matches as same on f.match_id = same.match_id
left join main.team_aliases as h on f.home_team = h.alias
left join main.team_aliases as a on f.away_team = a.alias
inner join main.matches as m on f.league = m.league and f.season = m.season
where
    (h.team_id = m.home_team_id and a.team_id = m.away_team_id)
    or (f.match_date = m.match_date and h.team_id = m.home_team_id and a.team_id is null)
    or (f.match_date = m.match_date and a.team_id = m.away_team_id and h.team_id is null);

-- Two homes' files can be merged, and then hold the same forecast twice.
create or replace temp table placed as
select
    f.* replace (
        m.match_id as match_id, m.league as league, m.season as season,
        m.home_team as home_team, m.away_team as away_team
    )
from frozen as f
left join moved as v on f.match_id = v.old_id
inner join main.matches as m on m.match_id = coalesce(v.match_id, f.match_id)
qualify row_number() over (partition by m.match_id, f.made_on order by f.match_id) = 1;

insert into main.forecasts by name
select
    * exclude (grid),
    false as is_backtest
from placed;

-- A grid is stored flat, row by row.
insert into main.forecast_probabilities
with cells as (
    select
        match_id,
        made_on,
        unnest(grid) as prob,
        generate_subscripts(grid, 1) - 1 as cell,
        sqrt(len(grid))::integer as size
    from placed
)

select
    match_id,
    made_on,
    cell // size as home_goals,
    cell % size as away_goals,
    prob
from cells
where prob > 1e-9;

-- The result is the forecasts that could not be placed.
select
    f.league,
    f.season,
    f.home_team || ' v ' || f.away_team as subject,
    f.made_on
from frozen as f
anti join main.matches as m on f.match_id = m.match_id
anti join moved as v on f.match_id = v.old_id
order by all;
