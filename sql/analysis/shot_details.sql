create or replace view main.shot_details as
select
    s.shot_id,
    s.match_id,
    s.league,
    s.season,
    m.match_date,
    s.minute,
    s.side,
    s.team_id,
    s.team,
    if(f.is_home, m.away_team_id, m.home_team_id) as opponent_id,
    if(f.is_home, m.away_team, m.home_team) as opponent,
    s.player_id,
    s.player,
    a.assister_id,
    s.assister,
    s.x,
    s.y,
    s.result,
    s.is_own_goal,
    g.xg,
    g.blend_xg,
    s.understat_xg,
    case sign(f.lead_before) when 1 then 'leading' when 0 then 'level' else 'trailing' end
        as score_state,
    f.* exclude (shot_id, match_id, league, season, minute),
    m.data_status,
    g.model_id
from main.shots as s
inner join main.shot_features as f on s.shot_id = f.shot_id
inner join main.matches as m on s.match_id = m.match_id
left join main.shot_xg as g on s.shot_id = g.shot_id
left join internal.assisters as a on s.shot_id = a.shot_id;
