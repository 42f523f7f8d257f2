create or replace table main.model_coefficients (
    model varchar not null,
    split varchar not null,
    fitted_to varchar not null,
    term varchar not null,
    coefficient double not null,
    std_error double,
    p_value double
);
