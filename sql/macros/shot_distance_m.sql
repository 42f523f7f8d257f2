-- A public macro calls no other, which it could not find when the file is attached.
create or replace macro main.shot_distance_m(x, y) as
sqrt(pow((1 - x::double) * $length_m, 2) + pow((y::double - 0.5) * $width_m, 2));
