-- Each name of each club and player, in the form in which it is searched for.
create or replace table internal.search_names as
with shooting as (
    select
        player_id,
        count(*) filter (where not is_own_goal) as shots,
        min(season) as first_season,
        max(season) as last_season
    from main.shots
    group by player_id
)

select -- noqa: AM07
    team_id,
    internal.search_key(alias) as key
from main.team_aliases
union all by name
select
    p.player_id,
    internal.search_key(p.player) as key,
    coalesce(s.shots, 0) as shots,
    s.first_season,
    s.last_season
from main.players as p
left join shooting as s on p.player_id = s.player_id;
