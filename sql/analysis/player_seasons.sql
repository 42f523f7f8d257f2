create or replace view main.player_seasons as
select
    p.* exclude (first_season, last_season), -- noqa: RF02
    t.club_matches,
    t.club_matches_with_shots
from internal.player_sums(null, null, true) as p
inner join internal.team_seasons as t
    on p.league = t.league and p.season = t.season and p.team_id = t.team_id;
