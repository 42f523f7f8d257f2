create or replace table main.rulings (
    league varchar not null,
    season integer not null,
    kind varchar not null,
    team_id bigint,
    team varchar,
    points_deducted integer,
    match_id bigint,
    home_goals integer,
    away_goals integer,
    ruled_on date,
    reason varchar
);
