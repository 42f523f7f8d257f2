create or replace view main.player_seasons as
with attempts as (
    select
        s.shot_id,
        s.league,
        s.season,
        s.team_id,
        s.player_id,
        s.result = 'goal' as is_goal,
        s.situation = 'penalty' as is_penalty,
        s.understat_xg,
        g.xg,
        m.data_status = 'goals_mismatch' as lacks_goals
    from main.shots as s
    inner join main.matches as m on s.match_id = m.match_id
    left join main.shot_xg as g on s.shot_id = g.shot_id
    where not s.is_own_goal
),

-- One row per player, club and season from each source. `unscored` counts shots with no xG yet.
parts as (
    select
        league,
        season,
        team_id,
        player_id,
        count(*) as attempts,
        count(*) filter (where is_goal) as goals,
        count(*) filter (where is_goal and not is_penalty) as non_penalty_goals,
        sum(xg) as xg,
        sum(xg) filter (where not is_penalty) as npxg,
        sum(xg * (1 - xg)) filter (where not lacks_goals) as variance,
        sum(is_goal::integer - xg) filter (where not lacks_goals) as goals_over_xg,
        count(*) filter (where lacks_goals) as attempts_left_out,
        sum(understat_xg) as understat_xg,
        count(*) - count(xg) as unscored
    from attempts
    group by league, season, team_id, player_id
    union all by name
    select
        s.league,
        s.season,
        s.team_id,
        a.assister_id as player_id,
        count(*) as key_passes,
        count(*) filter (where s.is_goal) as assists,
        sum(s.xg) as xg_assisted,
        count(*) - count(s.xg) as unscored
    from attempts as s
    inner join internal.assisters as a on s.shot_id = a.shot_id
    where a.assister_id is not null
    group by s.league, s.season, s.team_id, a.assister_id
    union all by name
    select
        m.league,
        m.season,
        a.team_id,
        a.player_id,
        sum(a.minutes) as minutes
    from main.appearances as a
    inner join main.matches as m on a.match_id = m.match_id
    group by m.league, m.season, a.team_id, a.player_id
),

-- Minutes from only some of a club's matches would inflate every rate.
timed_clubs as (
    select
        s.season,
        unnest([s.home_team_id, s.away_team_id]) as team_id,
        s.match_id in (
            select a.match_id from main.appearances as a
            where a.minutes > 0
        ) as is_timed
    from main.matches as s
    where s.data_status not in ('not_played', 'not_fetched', 'no_shots')
),

clubs as (
    select
        season,
        team_id,
        bool_and(is_timed) as is_timed
    from timed_clubs
    group by season, team_id
),

totals as (
    select
        p.league,
        p.season,
        p.team_id,
        p.player_id,
        case when bool_and(c.is_timed) then sum(p.minutes) end::integer as minutes,
        coalesce(sum(p.attempts), 0)::integer as attempts,
        coalesce(sum(p.goals), 0)::integer as goals,
        coalesce(sum(p.non_penalty_goals), 0)::integer as non_penalty_goals,
        case when sum(p.unscored) > 0 then null else coalesce(sum(p.xg), 0) end as xg,
        case when sum(p.unscored) > 0 then null else coalesce(sum(p.npxg), 0) end as npxg,
        coalesce(sum(p.understat_xg), 0) as understat_xg,
        coalesce(sum(p.key_passes), 0)::integer as key_passes,
        coalesce(sum(p.assists), 0)::integer as assists,
        case when sum(p.unscored) > 0 then null else coalesce(sum(p.xg_assisted), 0) end
            as xg_assisted,
        case when sum(p.unscored) > 0 then null else coalesce(sum(p.goals_over_xg), 0) end
            as goals_over_xg,
        coalesce(sum(p.attempts_left_out), 0)::integer as attempts_left_out,
        1.96 * sqrt(coalesce(sum(p.variance), 0)) as margin
    from parts as p
    left join clubs as c on p.season = c.season and p.team_id = c.team_id
    group by p.league, p.season, p.team_id, p.player_id
)

select
    t.league,
    t.season,
    t.player_id,
    p.player,
    t.team_id,
    c.team,
    t.minutes,
    t.attempts,
    t.goals,
    t.non_penalty_goals,
    t.xg,
    t.npxg,
    t.understat_xg,
    t.key_passes,
    t.assists,
    t.xg_assisted,
    90 * t.attempts / nullif(t.minutes, 0) as attempts_per_90,
    90 * t.goals / nullif(t.minutes, 0) as goals_per_90,
    90 * t.xg / nullif(t.minutes, 0) as xg_per_90,
    90 * t.npxg / nullif(t.minutes, 0) as npxg_per_90,
    90 * t.xg_assisted / nullif(t.minutes, 0) as xg_assisted_per_90,
    t.goals_over_xg,
    t.goals_over_xg - t.margin as goals_over_xg_low,
    t.goals_over_xg + t.margin as goals_over_xg_high,
    t.attempts_left_out
from totals as t
inner join main.players as p on t.player_id = p.player_id
inner join main.teams as c on t.team_id = c.team_id;
