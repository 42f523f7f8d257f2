create or replace macro main.goal_line_m(x) as (1 - x::double) * $length_m;
