create or replace table main.scoreline_comparison (
    match_id bigint not null,
    xg_source varchar not null,
    home_xg double not null,
    away_xg double not null,
    home_xg_sum double not null,
    away_xg_sum double not null,
    home_npxg double not null,
    away_npxg double not null,
    home_win_prob double not null,
    draw_prob double not null,
    away_win_prob double not null,
    likeliest_home_goals integer not null,
    likeliest_away_goals integer not null
);
