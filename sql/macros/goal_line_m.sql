create or replace macro main.goal_line_m(x) as $goal_line_m;
