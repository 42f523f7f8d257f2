-- The expression is written out by FOR_SQL in warehouse/pitch.py.
create or replace macro main.centre_line_m(y) as $centre_line_m;
