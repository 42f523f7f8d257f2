create or replace table main.shot_xg (
    shot_id bigint not null,
    match_id bigint not null,
    xg double not null,
    blend_xg double not null,
    model_id varchar not null
);
