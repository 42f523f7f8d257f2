-- The minutes that each club spent leading, level and trailing, in a season's matches with shots.
-- A match counts as 90 minutes, and a goal as coming at the end of its minute.
create or replace view internal.score_state_minutes as
with moments as (
    select
        match_id,
        shot_id,
        least(minute + 1, 90) as minute,
        -- An own goal is listed under the side that conceded it.
        case when (side = 'home') != is_own_goal then 1 else -1 end as home_gain
    from main.shots
    where result in ('goal', 'own_goal')
    union all by name
    select distinct
        match_id,
        0 as minute,
        0 as home_gain
    from main.shots
),

-- First-half stoppage time overlaps the second half, so no goal is put after a later one.
in_order as (
    select
        match_id,
        shot_id,
        min(minute) over (partition by match_id order by shot_id desc nulls last) as minute,
        sum(home_gain) over (partition by match_id order by shot_id nulls first) as home_lead
    from moments
),

spells as (
    select
        match_id,
        sign(home_lead) as home_state,
        lead(minute, 1, 90) over (partition by match_id order by shot_id nulls first) - minute
            as minutes
    from in_order
),

sides as (
    select
        m.league,
        m.season,
        s.minutes,
        unnest([m.home_team_id, m.away_team_id]) as team_id,
        unnest([s.home_state, -s.home_state]) as state
    from spells as s
    inner join main.matches as m on s.match_id = m.match_id
)

select
    league,
    season,
    team_id,
    case state when 1 then 'leading' when 0 then 'level' else 'trailing' end as score_state,
    sum(minutes)::integer as minutes
from sides
group by all;
