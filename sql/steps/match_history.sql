-- What the ratings learn from. Never the source's own `forecast`, which is made after the match.
select
    m.match_id,
    m.league,
    m.season,
    m.match_date,
    m.home_team,
    m.away_team,
    m.is_played,
    m.match_date - date '1970-01-01' as day,
    m.home_team_id as home_id,
    m.away_team_id as away_id,
    if(m.is_placeholder, null, m.home_goals) as home_goals,
    if(m.is_placeholder, null, m.away_goals) as away_goals,
    coalesce(s.home_xg, m.other_home_xg) as home_xg,
    coalesce(s.away_xg, m.other_away_xg) as away_xg,
    s.* exclude (match_id, home_xg, away_xg) -- noqa: RF02
from main.matches as m
left join internal.match_signals as s on m.match_id = s.match_id
order by m.match_date, m.season, m.match_id;
