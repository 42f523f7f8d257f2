create or replace view main.freshness as
select
    (select max(c.newest_match_date) from main.coverage as c) as newest_match_date,
    max(r.source_answered_at) as source_answered_at,
    max(r.started_at) as last_run_at,
    arg_max(r.outcome, r.started_at) as last_run_outcome,
    (
        select m.model_id from main.models as m
        where m.is_current
    ) as model_id,
    (select max(s.results_to) from main.seasons as s) as results_to
from main.runs as r;
