-- The expression is written out by FOR_SQL in warehouse/pitch.py.
create or replace macro main.goal_line_m(x) as $goal_line_m;
