create or replace table main.models (
    model_id varchar not null,
    fitted_at timestamp not null,
    first_season integer not null,
    last_season integer not null,
    attempts integer not null,
    penalty_prob double not null,
    own_goal_rate double not null,
    is_current boolean not null,
    is_pinned boolean not null
);
