create or replace table main.season_positions (
    league varchar not null,
    season integer not null,
    made_on date not null,
    team_id bigint not null,
    position integer not null,
    prob double not null
);
