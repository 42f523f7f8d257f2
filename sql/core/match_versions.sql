create or replace table main.match_versions (
    match_id bigint not null,
    origin varchar not null,
    archive_file varchar not null,
    has_line_up boolean not null
);
