create or replace table main.runs (
    run_id varchar not null,
    command varchar not null,
    started_at timestamp not null,
    finished_at timestamp,
    outcome varchar not null,
    requests integer not null,
    lists_fetched integer not null,
    matches_fetched integer not null,
    matches_loaded integer not null,
    source_answered_at timestamp,
    message varchar,
    warnings varchar
);
