create or replace table main.scoreline_probabilities (
    match_id bigint not null,
    home_goals integer not null,
    away_goals integer not null,
    prob double not null
);
