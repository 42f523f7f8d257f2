create or replace view main.player_seasons as
select * exclude (first_season, last_season) from internal.player_sums(null, null, true);
