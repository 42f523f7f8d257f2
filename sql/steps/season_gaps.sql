-- What each season lacks. A fixture is late if it has no result over a week after its day, as of
-- the day `today`.
with dated as (
    select
        m.*,
        s.results_to,
        s.missing,
        not m.is_played and m.called_off is null and m.match_date < getvariable('today') - 7
        and not s.is_stopped as is_late
    from main.matches as m
    inner join main.seasons as s on m.league = s.league and m.season = s.season
)

select
    league,
    season,
    any_value(results_to) as results_to,
    max(match_date) as last_date,
    any_value(missing) as missing,
    count(*) filter (where data_status in ('not_fetched', 'result_only')) as without_shots,
    count(*) filter (where is_late) as late,
    min(match_date) filter (where is_late) as first_late,
    count(*) filter (where is_late and (match_date <= results_to) is not true) as late_in_a_row
from dated
group by league, season;
