-- Each row holds from its season until the league's next row.
create or replace table internal.league_rules (
    league varchar not null,
    from_season integer not null,
    clubs integer not null,
    stopped_after integer,
    relegated integer not null,
    play_off_places integer not null,
    ranked_by varchar not null
);
