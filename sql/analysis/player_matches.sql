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
        1 as appearances,
        nullif(a.position, 'sub') as position
    from main.appearances as a
    inner join main.matches as m on a.match_id = m.match_id
),

-- Minutes from only some of a club's matches would inflate every rate.
sides as (
    select
        s.season,
        unnest([s.home_team_id, s.away_team_id]) as team_id,
        s.match_id in (
            select a.match_id from main.appearances as a
            where a.minutes > 0
        ) as is_timed
    from main.matches as s
    where s.data_status not in ('not_played', 'not_fetched', 'no_shots', 'result_only')
),

clubs as (
    select
        season,
        team_id,
        bool_and(is_timed) as is_timed
    from sides
    group by season, team_id
)

select
    p.*,
    m.match_date,
    m.data_status = 'goals_mismatch' as lacks_goals,
    c.is_timed
from parts as p
inner join main.matches as m on p.match_id = m.match_id
left join clubs as c on p.season = c.season and p.team_id = c.team_id;
