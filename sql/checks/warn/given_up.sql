-- The source kept sending no shots for these matches. To ask again, run with --recheck.
select
    match_id,
    league,
    season
from main.matches
where data_status = 'no_shots' and not is_placeholder
order by match_id;
