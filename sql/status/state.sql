create or replace table internal.state (
    name varchar not null,
    value varchar not null
);
