create or replace view main.team_splits as
with pairings as (
    select
        league,
        season,
        team_id,
        opponent_id,
        situation,
        body_part,
        score_state,
        zone,
        -- The centre is as wide as the six-yard box. It is 0, and the attacker's left is 1.
        case when centre_line_m > $goal_width_m / 2 + $goal_area_m then sign(y - 0.5) else 0 end
            as flank_sign,
        count(*) as attempts,
        count(*) filter (where is_goal) as goals,
        sum(xg) as xg
    from main.shot_details
    group by all
),

-- A shot taken while leading is one conceded while trailing. One from the left is conceded on the
-- right.
both_ends as (
    select
        p.league,
        p.season,
        v.is_for,
        p.attempts,
        p.goals,
        p.xg,
        case when v.is_for then p.team_id else p.opponent_id end as team_id,
        unnest(['situation', 'body_part', 'score_state', 'zone', 'flank']) as split_by,
        unnest([
            p.situation,
            p.body_part,
            case
                when v.is_for or p.score_state = 'level' then p.score_state
                when p.score_state = 'leading' then 'trailing'
                else 'leading'
            end,
            p.zone,
            case
                when p.flank_sign = 0 then 'centre'
                when (p.flank_sign = 1) = v.is_for then 'left'
                else 'right'
            end
        ]) as category
    from pairings as p
    cross join (values (true), (false)) as v (is_for)
    union all by name
    select
        league,
        season,
        team_id,
        'score_state' as split_by,
        score_state as category,
        minutes,
        true as is_for,
        0 as attempts,
        0 as goals,
        -- Null where there is no model, as the sums over shots are.
        case when exists (select 1 from main.shot_xg) then 0.0 end as xg
    from internal.score_state_minutes
)

select
    b.league,
    b.season,
    b.team_id,
    t.team,
    b.split_by,
    b.category,
    sum(case when b.is_for then b.attempts else 0 end)::integer as attempts_for,
    sum(case when b.is_for then b.goals else 0 end)::integer as goals_for,
    sum(b.xg * b.is_for::integer) as xg_sum_for,
    sum(case when b.is_for then 0 else b.attempts end)::integer as attempts_against,
    sum(case when b.is_for then 0 else b.goals end)::integer as goals_against,
    sum(b.xg * (not b.is_for)::integer) as xg_sum_against,
    s.club_matches,
    s.club_matches_with_shots,
    sum(b.minutes)::integer as minutes
from both_ends as b
inner join main.teams as t on b.team_id = t.team_id
inner join internal.team_seasons as s
    on b.league = s.league and b.season = s.season and b.team_id = s.team_id
group by all;
