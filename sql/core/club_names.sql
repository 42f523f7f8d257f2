-- The names that Shotbase ships with, for clubs held or not.
create or replace table internal.club_names (
    team_id bigint not null,
    alias varchar not null
);
