-- How many of each club's matches of a season are not held at all.
create or replace table internal.team_seasons as
with sides as (
    select
        league,
        season,
        unnest([home_team_id, away_team_id]) as team_id
    from main.matches
)

select
    t.league,
    t.season,
    t.team_id,
    if(s.missing = 0, 0, least(s.missing, greatest(2 * (s.clubs - 1) - count(*), 0)))::integer
        as missing
from sides as t
inner join main.seasons as s on t.league = s.league and t.season = s.season
group by t.league, t.season, t.team_id, s.clubs, s.missing
order by t.league, t.season, t.team_id;
