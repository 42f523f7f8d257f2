-- Of one day's forecasts, the last. A club whose id is no longer in its season goes by its name.
create or replace temp table last_of_day as
with club_names as (
    select
        s.league,
        s.season,
        a.alias,
        any_value(s.team_id) as team_id
    from internal.team_seasons as s
    inner join main.team_aliases as a on s.team_id = a.team_id
    group by s.league, s.season, a.alias
    having count(distinct s.team_id) = 1
)

select f.* replace (coalesce(same.team_id, n.team_id) as team_id, coalesce(t.team, f.team) as team)
from frozen as f
left join internal.team_seasons as same
    on f.league = same.league and f.season = same.season and f.team_id = same.team_id
left join club_names as n on f.league = n.league and f.season = n.season and f.team = n.alias
left join main.teams as t on same.team_id is null and n.team_id = t.team_id
qualify f.file = max(f.file) over (partition by f.league, f.season, f.made_on);

insert into main.season_forecasts by name
select * exclude (position_probs, file) from last_of_day
where team_id is not null;

insert into main.season_positions
select
    league,
    season,
    made_on,
    team_id,
    generate_subscripts(position_probs, 1) as position,
    unnest(position_probs) as prob
from last_of_day
where team_id is not null;

-- The result is the forecasts that could not be placed.
select
    league,
    season,
    team as subject,
    made_on
from last_of_day
where team_id is null
order by all;
