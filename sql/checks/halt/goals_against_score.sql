-- A match is called reliable, but its shots do not make its score.
with goals as (
    select
        match_id,
        count(*) filter (where result in ('goal', 'own_goal') and (side = 'home') != is_own_goal)
            as home_goals,
        count(*) filter (where result in ('goal', 'own_goal') and (side = 'away') != is_own_goal)
            as away_goals
    from main.shots
    group by match_id
)

select m.match_id
from main.matches as m
left join goals as g on m.match_id = g.match_id
where
    m.is_reliable
    and (m.home_goals is distinct from g.home_goals or m.away_goals != g.away_goals);
