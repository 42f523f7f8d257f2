-- The source gives the passer by name only, and names are shared. A name is looked for among the
-- club's players in the match, then in the season, and then in any season. At each step it must
-- fit exactly one player.
create or replace table internal.assisters as
with in_match as (
    select
        match_id,
        team_id,
        player,
        player_id
    from main.shots
    union
    select
        match_id,
        team_id,
        player,
        player_id
    from main.appearances
),

in_season as (
    select
        m.season,
        p.team_id,
        p.player,
        min(p.player_id) as player_id
    from in_match as p
    inner join main.matches as m on p.match_id = m.match_id
    group by all
    having min(p.player_id) = max(p.player_id)
),

in_any_season as (
    select
        team_id,
        player,
        min(player_id) as player_id
    from in_match
    group by team_id, player
    having min(player_id) = max(player_id)
),

on_the_pitch as (
    select
        s.shot_id,
        min(p.player_id) as player_id
    from main.shots as s
    inner join in_match as p
        on s.match_id = p.match_id and s.team_id = p.team_id and s.assister = p.player
    where s.player_id != p.player_id
    group by s.shot_id
    having count(*) = 1
)

select
    s.shot_id,
    coalesce(near.player_id, club.player_id, ever.player_id) as assister_id
from main.shots as s
left join on_the_pitch as near on s.shot_id = near.shot_id
left join in_season as club
    on s.season = club.season and s.team_id = club.team_id and s.assister = club.player
left join in_any_season as ever on s.team_id = ever.team_id and s.assister = ever.player
where s.assister is not null and not s.is_own_goal
order by s.shot_id;
