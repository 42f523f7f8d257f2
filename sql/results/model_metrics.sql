create or replace table main.model_metrics (
    model varchar not null,
    split varchar not null,
    description varchar not null,
    tested_on varchar not null,
    shots integer not null,
    log_loss double not null,
    brier double not null,
    rmse double not null,
    auc double,
    mcfadden_r2 double,
    xg_per_goal double,
    calibration_error double not null,
    log_loss_gap double not null,
    log_loss_gap_low double,
    log_loss_gap_high double
);
