create or replace table main.season_forecasts (
    league varchar not null,
    season integer not null,
    made_on date not null,
    team_id bigint not null,
    team varchar not null,
    played integer not null,
    points integer not null,
    expected_points double not null,
    points_low integer not null,
    points_high integer not null,
    title_prob double not null,
    top_four_prob double not null,
    relegation_prob double not null,
    results_to date,
    play_off_prob double,
    best_position integer,
    worst_position integer
);
