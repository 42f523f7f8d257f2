-- A shot is off the pitch, or not in a played match of its own league, season and club.
select
    s.shot_id,
    s.match_id
from main.shots as s
left join main.matches as m on s.match_id = m.match_id and m.is_played
where
    s.league is distinct from m.league
    or s.season != m.season
    or s.team_id != if(s.side = 'home', m.home_team_id, m.away_team_id)
    or least(s.x, s.y, s.understat_xg) < 0
    or greatest(s.x, s.y, s.understat_xg) > 1;
