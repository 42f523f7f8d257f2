-- A public macro calls no other, which it could not find when the file is attached.
create or replace macro main.shot_distance_m(x, y) as
sqrt(pow($goal_line_m, 2) + pow($centre_line_m, 2));
