-- The expression is written out by FOR_SQL in warehouse/pitch.py.
create or replace macro main.y_m(y) as $y_m;
