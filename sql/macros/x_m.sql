-- The expression is written out by FOR_SQL in warehouse/pitch.py.
create or replace macro main.x_m(x) as $x_m;
