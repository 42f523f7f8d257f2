create or replace table main.teams as
with sides as (
    select
        match_id,
        match_date,
        league,
        unnest([home_team_id, away_team_id]) as team_id,
        unnest([home_team, away_team]) as team
    from main.matches
)

select
    team_id,
    arg_max(team, (match_date, match_id)) as team,
    arg_max(league, (match_date, match_id)) as league
from sides
group by team_id
order by team_id;
