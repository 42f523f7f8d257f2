create or replace view main.team_matches as
with sides as (
    select
        m.match_id,
        m.league,
        m.season,
        m.match_date,
        v.side,
        case when v.is_home then m.home_team_id else m.away_team_id end as team_id,
        case when v.is_home then m.home_team else m.away_team end as team,
        case when v.is_home then m.away_team_id else m.home_team_id end as opponent_id,
        case when v.is_home then m.away_team else m.home_team end as opponent,
        case when v.is_home then m.home_goals else m.away_goals end as goals_for,
        case when v.is_home then m.away_goals else m.home_goals end as goals_against,
        case when v.is_home then e.home_xg else e.away_xg end as xg_for,
        case when v.is_home then e.away_xg else e.home_xg end as xg_against,
        case when v.is_home then e.home_npxg else e.away_npxg end as npxg_for,
        case when v.is_home then e.away_npxg else e.home_npxg end as npxg_against,
        case when v.is_home then e.home_xpts else e.away_xpts end as xpts,
        case when v.is_home then m.home_ppda else m.away_ppda end as ppda,
        case when v.is_home then m.away_ppda else m.home_ppda end as opponent_ppda,
        case when v.is_home then m.home_deep_completions else m.away_deep_completions end
            as deep_completions,
        case when v.is_home then m.away_deep_completions else m.home_deep_completions end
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
