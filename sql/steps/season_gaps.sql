-- What each season lacks. A fixture is late if it has no result over a week after its day, as of
-- the day `today`. A source has stopped where its third latest result is, so that a stray score or
-- two cannot hide that.
with stops as (
    select
        league,
        season,
        list_extract(list(match_date order by match_date desc), 3) as stalled_at
    from main.matches
    where is_played
    group by league, season
),

dated as (
    select
        m.*,
        s.results_to,
        greatest(s.full_season - s.fixtures, 0) as not_held,
        not m.is_played and m.called_off is null and m.match_date < getvariable('today') - 7
        and not s.is_stopped as is_late,
        p.stalled_at
    from main.matches as m
    inner join main.seasons as s on m.league = s.league and m.season = s.season
    left join stops as p on m.league = p.league and m.season = p.season
)

select
    league,
    season,
    any_value(results_to) as results_to,
    max(match_date) as last_date,
    any_value(not_held) as not_held,
    count(*) filter (where data_status in ('not_fetched', 'result_only') and source != 'ruling')
        as without_shots,
    count(*) filter (where is_late) as late,
    min(match_date) filter (where is_late) as first_late,
    count(*) filter (where is_late and (match_date <= stalled_at) is not true)
        as late_since_stalling
from dated
group by league, season;
