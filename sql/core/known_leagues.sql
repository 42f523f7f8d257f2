create or replace table internal.known_leagues as
select league from internal.league_rules
union
select league from main.matches
order by league;
