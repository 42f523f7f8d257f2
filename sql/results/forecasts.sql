create or replace table main.forecasts (
    match_id bigint not null,
    made_on date not null,
    is_backtest boolean not null,
    league varchar not null,
    season integer not null,
    match_date date not null,
    home_team varchar not null,
    away_team varchar not null,
    home_xg double not null,
    away_xg double not null,
    home_win_prob double not null,
    draw_prob double not null,
    away_win_prob double not null,
    likeliest_home_goals integer not null,
    likeliest_away_goals integer not null,
    over_2_5_prob double not null,
    both_score_prob double not null
);
