create or replace view main.running_xg as
-- Not from shot_details, whose other features would take most of the time.
with gains as (
    select
        s.match_id,
        s.shot_id,
        s.minute,
        s.side,
        s.team,
        s.player,
        s.result = 'goal' as is_goal,
        g.xg,
        -- A rebound only counts in so far as the shots before it in the chain missed.
        g.xg * coalesce(product(1 - g.xg) over chain_so_far, 1) as gain
    from main.shots as s
    inner join internal.shot_sequence as q on s.shot_id = q.shot_id
    left join main.shot_xg as g on s.shot_id = g.shot_id
    where not s.is_own_goal
    window chain_so_far as (
        partition by s.match_id, q.chain_id order by s.shot_id
        rows between unbounded preceding and 1 preceding
    )
)

select
    match_id,
    shot_id,
    minute,
    side,
    team,
    player,
    is_goal,
    xg,
    sum(gain * (side = 'home')::integer) over so_far as home_running_xg,
    sum(gain * (side = 'away')::integer) over so_far as away_running_xg
from gains
window so_far as (partition by match_id order by shot_id);
