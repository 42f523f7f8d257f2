insert into main.shots by name
select
    s.*,
    m.league,
    m.season,
    s.result = 'own_goal' as is_own_goal,
    if(s.side = 'home', m.home_team_id, m.away_team_id) as team_id,
    if(s.side = 'home', m.home_team, m.away_team) as team
from new_shots as s
inner join main.matches as m on s.match_id = m.match_id
order by s.shot_id;

insert into main.appearances by name
select
    a.*,
    nullif(a.position, 'unknown') != 'sub' as is_starter,
    if(a.side = 'home', m.home_team_id, m.away_team_id) as team_id,
    if(a.side = 'home', m.home_team, m.away_team) as team
from new_appearances as a
inner join main.matches as m on a.match_id = m.match_id
order by a.match_id, a.player_id;
