create or replace view main.team_matches as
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
    avg(pitch_points) over last_five as form_points,
    avg(xg_for) over last_five as form_xg_for,
    avg(xg_against) over last_five as form_xg_against,
    data_status,
    is_awarded,
    points_over_xpts,
    goals_over_xg,
    goals_against_over_xg,
    understat_xg_for,
    understat_xg_against,
    avg(understat_xg_for) over last_five as form_understat_xg_for,
    avg(understat_xg_against) over last_five as form_understat_xg_against
from internal.team_results
window last_five as (
    partition by league, season, team_id order by match_date, match_id
    rows between 5 preceding and 1 preceding
);
