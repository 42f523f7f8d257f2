-- Each player's figures in each match, as a row for each shot, each shot set up and each place in
-- a line-up. `unscored` counts shots with no xG.
create or replace view internal.player_matches as
with attempts as (
    select
        s.shot_id,
        s.league,
        s.season,
        s.match_id,
        s.team_id,
        s.player_id,
        (s.result = 'goal')::integer as goals,
        s.situation = 'penalty' as is_penalty,
        s.understat_xg,
        g.xg,
        g.blend_xg
    from main.shots as s
    left join main.shot_xg as g on s.shot_id = g.shot_id
    where not s.is_own_goal
),

-- Each part has its own league and season, so that a filter on them reaches the scans.
parts as (
    select
        league,
        season,
        match_id,
        team_id,
        player_id,
        1 as attempts,
        goals,
        goals * (not is_penalty)::integer as non_penalty_goals,
        xg,
        xg * (not is_penalty)::integer as npxg,
        blend_xg,
        understat_xg,
        (xg is null)::integer as unscored
    from attempts
    union all by name
    select
        s.league,
        s.season,
        s.match_id,
        s.team_id,
        a.assister_id as player_id,
        1 as key_passes,
        s.goals as assists,
        s.xg as xg_assisted,
        (s.xg is null)::integer as unscored
    from attempts as s
    inner join internal.assisters as a on s.shot_id = a.shot_id
    where a.assister_id is not null
    union all by name
    select
        m.league,
        m.season,
        a.match_id,
        a.team_id,
        a.player_id,
        a.minutes,
        a.is_starter::integer as starts,
        a.understat_xg_chain,
        a.understat_xg_buildup,
        nullif(a.position, 'sub') as position
    from main.appearances as a
    inner join main.matches as m on a.match_id = m.match_id
)

select
    p.*,
    m.match_date,
    internal.goals_over_xg(p.goals, p.xg, m.data_status) as goals_over_xg,
    t.match_id is not null as has_line_up,
    t.match_id is not null and p.minutes is not null as is_appearance
from parts as p
inner join main.matches as m on p.match_id = m.match_id
left join internal.timed_line_ups as t on p.match_id = t.match_id and p.team_id = t.team_id;
