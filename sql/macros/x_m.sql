create or replace macro main.x_m(x) as $x_m;
