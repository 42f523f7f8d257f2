create or replace macro main.centre_line_m(y) as abs(y::double - 0.5) * $width_m;
