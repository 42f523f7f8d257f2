-- The cross and dot products of the lines to the two posts, which stand 7.32 m apart.
-- atan2 stays right where atan does not: close in, on the goal line and between the posts.
create or replace macro main.shot_angle_rad(x, y) as
atan2(
    7.32 * abs(main.goal_line_m(x)),
    pow(main.goal_line_m(x), 2) + pow(main.centre_line_m(y), 2) - pow(7.32 / 2, 2)
);
