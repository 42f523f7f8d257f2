create or replace table main.appearances (
    match_id bigint not null,
    player_id bigint not null,
    player varchar not null,
    side varchar not null,
    team_id bigint not null,
    team varchar not null,
    position varchar not null,
    minutes integer not null,
    yellow_cards integer not null,
    red_cards integer not null,
    is_starter boolean,
    understat_xg_chain double,
    understat_xg_buildup double
);
