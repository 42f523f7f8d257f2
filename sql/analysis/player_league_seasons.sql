-- Each player's totals in a league-season, over all their clubs. This is stored, since a player's
-- page would otherwise wait for everyone's.
create or replace table internal.player_league_seasons as
select * exclude (team_id, team) from internal.player_sums(null, null, true, false)
where minutes > 0
order by league, season, player_id;
