create or replace view main.running_xg as
-- Not from shot_details, whose other features would take most of the time.
with gains as (
    select
        s.match_id,
        s.shot_id,
        s.minute,
        -- An own goal is listed under the side that conceded it, and counts for the other.
        (s.side = 'home') != s.is_own_goal as is_home,
        s.player,
        s.result in ('goal', 'own_goal') as is_goal,
        s.is_own_goal,
        g.xg,
        internal.chain_gain(g.xg, s.match_id, q.chain_id, s.shot_id) as gain
    from main.shots as s
    left join internal.shot_sequence as q on s.shot_id = q.shot_id
    left join main.shot_xg as g on s.shot_id = g.shot_id
),

totals as (
    select
        *,
        -- Null where there is no model, and 0 at an own goal that comes before any attempt.
        sum(gain * 0) over (partition by match_id) as zero
    from gains
)

select
    t.match_id,
    t.shot_id,
    t.minute,
    case when t.is_home then 'home' else 'away' end as side,
    case when t.is_home then m.home_team else m.away_team end as team,
    t.player,
    t.is_goal,
    t.xg,
    coalesce(sum(t.gain * t.is_home::integer) over so_far, t.zero) as home_running_xg,
    coalesce(sum(t.gain * (not t.is_home)::integer) over so_far, t.zero) as away_running_xg,
    t.is_own_goal
from totals as t
inner join main.matches as m on t.match_id = m.match_id
window so_far as (partition by t.match_id order by t.shot_id);
