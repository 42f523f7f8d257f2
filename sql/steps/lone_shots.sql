-- After given_shots: each shot stands alone, with no earlier ones in its match.
create view internal.shot_sequence as
select
    shot_id,
    shot_id as chain_id,
    lead_before as goals_for_before,
    0 as goals_against_before,
    null::integer as minutes_since_shot,
    null::integer as minutes_since_second_shot,
    null::varchar as previous_result,
    null::double as previous_distance_m,
    null::double as second_previous_distance_m
from given;
