-- The files of results that are loaded.
create or replace table internal.result_versions (
    league varchar not null,
    season integer not null,
    source varchar not null,
    archive_file varchar not null,
    results integer not null
);
