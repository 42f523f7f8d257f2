create or replace view main.team_aliases as
select
    n.team_id,
    n.alias
from internal.club_names as n
inner join main.teams as t on n.team_id = t.team_id
union
select
    n.team_id,
    n.alias
from internal.source_names as n
inner join main.teams as t on n.team_id = t.team_id
union
select
    unnest([home_team_id, away_team_id]) as team_id,
    unnest([home_team, away_team]) as alias
from main.matches;
