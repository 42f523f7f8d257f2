create or replace macro main.y_m(y) as $y_m;
