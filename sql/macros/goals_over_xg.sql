-- What one attempt adds to its shooter's goals over xG. Null in a match whose shots lack goals,
-- where every shooter would look wasteful.
create or replace macro internal.goals_over_xg(is_goal, xg, data_status) as
case when data_status != 'goals_mismatch' then is_goal::integer - xg end;
