-- A shot on a line is inside it.
create or replace macro main.shot_zone(x, y) as
case
    when x is null or y is null then null
    when $goal_line_m > $box_depth_m or $centre_line_m > $box_half_width_m then 'outside_box'
    when $goal_line_m > $goal_area_m or $centre_line_m > $goal_width_m / 2 + $goal_area_m then 'box'
    else 'six_yard_box'
end;
