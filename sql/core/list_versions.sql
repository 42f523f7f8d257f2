-- The fixture list that each league-season was loaded from.
create or replace table internal.list_versions (
    league varchar not null,
    season integer not null,
    archive_file varchar not null,
    results integer not null
);
