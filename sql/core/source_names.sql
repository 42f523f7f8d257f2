-- What the files of results, and the user's club_names.csv, call each club.
create or replace table internal.source_names (
    team_id bigint not null,
    alias varchar not null
);
