-- What had happened in the match before each attempt. Shot ids give the order of play, and
-- minutes do not. This is stored, so that a query on one player need not replay every match.
create or replace table internal.shot_sequence as
with scored as (
    select
        shot_id,
        match_id,
        side,
        minute,
        x,
        y,
        result,
        last_action,
        is_own_goal,
        -- An own goal is listed under the side that conceded it.
        count(*) filter (
            where result in ('goal', 'own_goal') and (side = 'home') != is_own_goal
        ) over earlier as home_goals,
        count(*) filter (
            where result in ('goal', 'own_goal') and (side = 'away') != is_own_goal
        ) over earlier as away_goals
    from main.shots
    window earlier as (
        partition by match_id order by shot_id
        rows between unbounded preceding and 1 preceding
    )
),

attempts as (
    select
        shot_id,
        if(side = 'home', home_goals, away_goals)::integer as goals_for_before,
        if(side = 'home', away_goals, home_goals)::integer as goals_against_before,
        coalesce(
            max(shot_id) filter (where last_action != 'rebound') over by_side,
            min(shot_id) over by_side
        ) as chain_id,
        minute - lag(minute) over by_side as minutes_since_shot,
        minute - lag(minute, 2) over by_side as minutes_since_second_shot,
        lag(main.shot_distance_m(x, y)) over by_side as distance_1,
        lag(main.shot_distance_m(x, y), 2) over by_side as distance_2,
        lag(result) over by_side as result_1
    from scored
    where not is_own_goal
    window by_side as (partition by match_id, side order by shot_id)
)

-- The source times shots to the minute, so a move is this minute and the one before.
select
    shot_id,
    chain_id,
    goals_for_before,
    goals_against_before,
    minutes_since_shot,
    minutes_since_second_shot,
    if(minutes_since_shot between 0 and 1, result_1, null) as previous_result,
    if(minutes_since_shot between 0 and 1, distance_1, null) as previous_distance_m,
    if(minutes_since_second_shot between 0 and 1, distance_2, null) as second_previous_distance_m
from attempts
order by shot_id;
