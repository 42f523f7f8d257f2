create or replace table internal.scored (
    match_id bigint not null,
    inputs_hash ubigint not null,
    model_id varchar not null
);
