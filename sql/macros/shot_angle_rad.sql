-- The cross and dot products of the lines to the two posts.
-- atan2 stays right where atan does not: close in, on the goal line and between the posts.
create or replace macro main.shot_angle_rad(x, y) as
atan2(
    $goal_width_m * abs((1 - x::double) * $length_m),
    pow((1 - x::double) * $length_m, 2) + pow((y::double - 0.5) * $width_m, 2)
    - pow($goal_width_m / 2, 2)
);
