create or replace macro main.shot_distance_m(x, y) as
sqrt(pow(main.goal_line_m(x), 2) + pow(main.centre_line_m(y), 2));
