-- The cross and dot products of the lines to the two posts.
-- atan2 stays right where atan does not: close in, on the goal line and between the posts.
create or replace macro main.shot_angle_rad(x, y) as
atan2(
    $goal_width_m * abs($goal_line_m),
    pow($goal_line_m, 2) + pow($centre_line_m, 2) - pow($goal_width_m / 2, 2)
);
