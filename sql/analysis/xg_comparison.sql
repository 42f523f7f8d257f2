create or replace view main.xg_comparison as
with described as (
    select
        c.xg_source,
        count(*) as matches,
        avg(
            pow(c.home_win_prob - (m.home_goals > m.away_goals)::integer, 2)
            + pow(c.away_win_prob - (m.home_goals < m.away_goals)::integer, 2)
        ) / 2 as match_rps
    from main.scoreline_comparison as c
    inner join main.matches as m on c.match_id = m.match_id
    where m.is_reliable
    group by c.xg_source
),

club_matches as (
    select
        r.league,
        r.season,
        r.team_id,
        r.goals_for - r.goals_against as goal_difference,
        unnest(['shotbase', 'blend', 'understat']) as xg_source,
        unnest([
            r.xg_for - r.xg_against,
            r.blend_xg_for - r.blend_xg_against,
            r.understat_xg_for - r.understat_xg_against
        ]) as xg_difference,
        row_number() over (
            partition by r.league, r.season, r.team_id order by r.match_date, r.match_id
        ) as number
    from internal.team_results as r
    inner join main.seasons as s on r.league = s.league and r.season = s.season
    where s.is_over and r.xg_for is not null
),

club_seasons as (
    select
        xg_source,
        avg(xg_difference) filter (where number <= 5) as first_5,
        avg(goal_difference) filter (where number > 5) as after_5,
        avg(xg_difference) filter (where number <= 10) as first_10,
        avg(goal_difference) filter (where number > 10) as after_10
    from club_matches
    group by league, season, team_id, xg_source
    having count(*) >= 15
),

foreseen as (
    select
        xg_source,
        count(*) as club_seasons,
        regr_r2(after_5, first_5) as r2_after_5,
        regr_r2(after_10, first_10) as r2_after_10
    from club_seasons
    group by xg_source
)

select
    d.xg_source,
    d.matches,
    round(d.match_rps, 8) as match_rps,
    coalesce(f.club_seasons, 0) as club_seasons,
    round(f.r2_after_5, 8) as r2_after_5,
    round(f.r2_after_10, 8) as r2_after_10
from described as d
left join foreseen as f on d.xg_source = f.xg_source
order by d.xg_source;
