create or replace view main.team_matches as
with sides as (
    select
        m.match_id,
        m.league,
        m.season,
        m.match_date,
        v.side,
        if(v.is_home, m.home_team_id, m.away_team_id) as team_id,
        if(v.is_home, m.home_team, m.away_team) as team,
        if(v.is_home, m.away_team_id, m.home_team_id) as opponent_id,
        if(v.is_home, m.away_team, m.home_team) as opponent,
        if(v.is_home, m.home_goals, m.away_goals) as goals_for,
        if(v.is_home, m.away_goals, m.home_goals) as goals_against,
        if(v.is_home, e.home_xg, e.away_xg) as xg_for,
        if(v.is_home, e.away_xg, e.home_xg) as xg_against,
        if(v.is_home, e.home_npxg, e.away_npxg) as npxg_for,
        if(v.is_home, e.away_npxg, e.home_npxg) as npxg_against,
        if(v.is_home, e.home_xpts, e.away_xpts) as xpts,
        if(v.is_home, m.home_ppda, m.away_ppda) as ppda,
        if(v.is_home, m.away_ppda, m.home_ppda) as opponent_ppda,
        if(v.is_home, m.home_deep_completions, m.away_deep_completions) as deep_completions,
        if(v.is_home, m.away_deep_completions, m.home_deep_completions)
            as opponent_deep_completions,
        m.data_status
    from main.matches as m
    cross join (values ('home', true), ('away', false)) as v (side, is_home)
    left join main.expected_scorelines as e on m.match_id = e.match_id
    where m.is_played
),

with_points as (
    select
        *,
        case sign(goals_for - goals_against) when 1 then 3 when 0 then 1 else 0 end as points
    from sides
)

select
    match_id,
    league,
    season,
    match_date,
    side,
    team_id,
    team,
    opponent_id,
    opponent,
    goals_for,
    goals_against,
    points,
    xg_for,
    xg_against,
    npxg_for,
    npxg_against,
    xpts,
    ppda,
    opponent_ppda,
    deep_completions,
    opponent_deep_completions,
    count(*) over last_five as form_matches,
    avg(points) over last_five as form_points,
    avg(xg_for) over last_five as form_xg_for,
    avg(xg_against) over last_five as form_xg_against,
    data_status
from with_points
window last_five as (
    partition by league, season, team_id order by match_date, match_id
    rows between 5 preceding and 1 preceding
);
