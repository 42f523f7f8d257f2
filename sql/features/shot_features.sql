create or replace view main.shot_features as
with attempts as (
    select
        s.*,
        case s.body_part
            when 'left_foot' then h.left_foot_shots
            when 'right_foot' then h.right_foot_shots
        end as this_foot_shots,
        h.left_foot_shots + h.right_foot_shots as foot_shots
    from main.shots as s
    inner join internal.foot_history as h on s.shot_id = h.shot_id
    where not s.is_own_goal
)

select
    a.shot_id,
    a.match_id,
    a.league,
    a.season,
    a.minute,
    a.situation,
    a.body_part,
    -- A stoppage cannot lead straight to a shot. It came after, and so hints at the outcome.
    -- The commonest action for such a shot stands in.
    case
        when
            a.last_action not in (
                'card', 'corner_awarded', 'end', 'formation_change', 'foul', 'goal',
                'keeper_pickup', 'offside_pass', 'offside_provoked', 'start', 'substitution_off',
                'substitution_on'
            )
            then a.last_action
        when a.assister is null then 'none'
        when a.body_part = 'head' then 'cross'
        else 'pass'
    end as last_action,
    main.shot_distance_m(a.x, a.y) as distance_m,
    main.shot_angle_rad(a.x, a.y) as angle_rad,
    main.goal_line_m(a.x) as goal_line_m,
    main.centre_line_m(a.y) as centre_line_m,
    a.this_foot_shots is not null as is_foot,
    case when 2 * a.this_foot_shots != a.foot_shots then 2 * a.this_foot_shots > a.foot_shots end
        as is_strong_foot,
    (a.this_foot_shots + 1) / (a.foot_shots + 2) as foot_share,
    case a.body_part when 'left_foot' then a.y > 0.5 when 'right_foot' then a.y < 0.5 end
        as is_outside_foot,
    a.result = 'goal' as is_goal,
    a.situation = 'penalty' as is_penalty,
    a.assister is not null as is_assisted,
    a.side = 'home' as is_home,
    a.last_action = 'throughball' as after_through_ball,
    a.last_action = 'standard' as after_standard,
    a.last_action = 'cross' as after_cross,
    a.last_action = 'rebound' as after_rebound,
    q.chain_id,
    q.goals_for_before,
    q.goals_against_before,
    q.goals_for_before - q.goals_against_before as lead_before,
    q.minutes_since_shot,
    q.minutes_since_second_shot,
    q.previous_result,
    q.previous_distance_m,
    q.second_previous_distance_m
from attempts as a
inner join internal.shot_sequence as q on a.shot_id = q.shot_id;
