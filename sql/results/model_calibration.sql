create or replace table main.model_calibration (
    model varchar not null,
    split varchar not null,
    bin integer not null,
    shots integer not null,
    mean_xg double not null,
    goal_rate double not null
);
