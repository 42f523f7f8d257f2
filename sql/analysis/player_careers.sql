create or replace view main.player_careers as
select * from main.player_totals();
