create or replace macro main.centre_line_m(y) as $centre_line_m;
