create or replace table main.team_ratings (
    league varchar not null,
    season integer not null,
    team_id bigint not null,
    team varchar not null,
    rated_on date not null,
    attack double not null,
    defence double not null,
    xg_for double not null,
    xg_against double not null,
    home_advantage double not null,
    level double not null,
    low_score_rho double not null,
    goal_trials integer not null
);
