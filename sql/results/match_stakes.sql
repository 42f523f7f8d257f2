create or replace table main.match_stakes (
    match_id bigint not null,
    team_id bigint not null,
    outcome varchar not null,
    outcome_prob double not null,
    title_prob double,
    top_four_prob double,
    relegation_prob double,
    play_off_prob double,
    best_position integer not null,
    worst_position integer not null,
    league varchar not null,
    season integer not null,
    match_date date not null,
    side varchar not null,
    team varchar not null,
    opponent varchar not null,
    made_on date not null
);
