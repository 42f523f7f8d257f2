-- How many of each club's matches of a season are not held at all, are played, and have shots.
create or replace table internal.team_seasons as
with sides as (
    select
        league,
        season,
        is_played,
        match_id in (select s.match_id from main.shots as s) as has_shots,
        unnest([home_team_id, away_team_id]) as team_id
    from main.matches
)

select
    t.league,
    t.season,
    t.team_id,
    if(s.missing = 0, 0, least(s.missing, greatest(2 * (s.clubs - 1) - count(*), 0)))::integer
        as missing,
    count(*) filter (where t.is_played)::integer as club_matches,
    count(*) filter (where t.has_shots)::integer as club_matches_with_shots
from sides as t
inner join main.seasons as s on t.league = s.league and t.season = s.season
group by t.league, t.season, t.team_id, s.clubs, s.missing
order by t.league, t.season, t.team_id;
