create or replace view main.faulty_matches as
select
    match_id,
    league,
    season,
    match_date,
    home_team,
    away_team,
    data_status,
    data_note
from main.matches
where data_status not in ('complete', 'not_played', 'not_fetched', 'result_only')
order by match_date, match_id;
