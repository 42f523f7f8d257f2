-- The pitch is 105 x 68 m. x runs from the shooter's own goal line (0) to the one attacked (1),
-- and y from the attacker's right (0) to left (1).
create or replace macro main.goal_line_m(x) as (1 - x::double) * 105;
