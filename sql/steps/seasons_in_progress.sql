-- The seasons to simulate on the day `today`: those that have begun or soon will, are not over by
-- the calendar, and have every club. One that has ended gets a last forecast, which is its table.
select
    s.league,
    s.season
from main.seasons as s
inner join main.matches as m on s.league = m.league and s.season = m.season
where getvariable('today') < make_date(s.season + 1, 9, 1) and s.clubs >= 4
group by s.league, s.season, s.clubs, s.is_over
having
    min(m.match_date) <= getvariable('today') + 60
    and len(list_distinct(flatten(list([m.home_team_id, m.away_team_id])))) = s.clubs
    and (not s.is_over or max(m.match_date) >= getvariable('today') - 14)
order by s.league, s.season;
