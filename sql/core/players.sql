create or replace table main.players as
with sightings as (
    select
        match_id,
        player_id,
        player,
        team
    from main.shots
    union
    select
        match_id,
        player_id,
        player,
        team
    from main.appearances
),

dated as (
    select
        s.*,
        m.match_date,
        max(m.match_date) over (partition by s.player_id) as last_date
    from sightings as s
    inner join main.matches as m on s.match_id = m.match_id
)

select
    player_id,
    max(player) as player,
    max(team) as latest_team
from dated
where match_date = last_date
group by player_id
order by player_id;
