create or replace macro main.shot_zone(x, y) as
case
    when (1 - x::double) * $length_m > $box_depth_m then 'outside_box'
    when abs(y::double - 0.5) * $width_m > $box_half_width_m then 'outside_box'
    when (1 - x::double) * $length_m > $goal_area_m then 'box'
    when abs(y::double - 0.5) * $width_m > $goal_width_m / 2 + $goal_area_m then 'box'
    else 'six_yard_box'
end;
