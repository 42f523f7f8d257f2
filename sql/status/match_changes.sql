create or replace table main.match_changes (
    run_id varchar not null,
    match_id bigint not null,
    change varchar not null,
    league varchar not null,
    season integer not null,
    match_date date not null,
    home_team varchar not null,
    away_team varchar not null,
    previous_league varchar
);
