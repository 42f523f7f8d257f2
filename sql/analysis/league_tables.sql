create or replace view main.league_tables as
select * from main.league_table(null, null);
