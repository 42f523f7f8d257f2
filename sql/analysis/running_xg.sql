create or replace view main.running_xg as
with gains as (
    select
        match_id,
        shot_id,
        minute,
        side,
        team,
        player,
        is_goal,
        xg,
        -- A rebound only counts in so far as the shots before it in the chain missed.
        xg * coalesce(product(1 - xg) over chain_so_far, 1) as gain
    from main.shot_details
    window chain_so_far as (
        partition by match_id, chain_id order by shot_id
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
