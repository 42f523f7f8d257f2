-- How many of each club's matches of a season are not held at all, are played, have shots, and
-- have a line-up.
create or replace table internal.team_seasons as
with sides as (
    select
        match_id,
        league,
        season,
        is_played,
        called_off,
        match_id in (select s.match_id from main.shots as s) as has_shots,
        unnest([home_team_id, away_team_id]) as team_id
    from main.matches
)

select
    t.league,
    t.season,
    t.team_id,
    least(
        s.missing,
        greatest(
            2 * (s.clubs - 1)
            - count(*) filter (where t.is_played or t.called_off = 'cancelled' or not s.is_over),
            0
        )
    )::integer as missing,
    count(*) filter (where t.is_played)::integer as club_matches,
    count(*) filter (where t.has_shots)::integer as club_matches_with_shots,
    count(l.match_id)::integer as club_matches_with_line_up
from sides as t
inner join main.seasons as s on t.league = s.league and t.season = s.season
left join internal.timed_line_ups as l on t.match_id = l.match_id and t.team_id = l.team_id
group by t.league, t.season, t.team_id, s.clubs, s.missing
order by t.league, t.season, t.team_id;
