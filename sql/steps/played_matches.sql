select
    m.match_id,
    m.league,
    m.season,
    m.match_date,
    m.home_team,
    m.away_team,
    m.home_goals,
    m.away_goals,
    m.data_status,
    v.archive_file,
    v.has_line_up
from main.matches as m
left join main.match_versions as v on m.match_id = v.match_id
where m.is_played;
