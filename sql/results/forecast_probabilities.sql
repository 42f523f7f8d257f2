create or replace table main.forecast_probabilities (
    match_id bigint not null,
    made_on date not null,
    home_goals integer not null,
    away_goals integer not null,
    prob double not null
);
