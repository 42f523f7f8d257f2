-- The matches whose shots are to be loaded or removed. `incoming` is every match to hold.
-- Shots repeat their match's league, season and clubs, so a change in those reloads them too.
create or replace temp table changed as
with loaded as (
    select
        m.*,
        v.archive_file
    from main.matches as m
    inner join main.match_versions as v on m.match_id = v.match_id
)

select coalesce(o.match_id, n.match_id) as match_id
from loaded as o
full join incoming as n on o.match_id = n.match_id
where
    coalesce(o.archive_file, n.archive_file) is not null
    and (
        o.archive_file, o.league, o.season, o.home_team_id, o.away_team_id, o.home_team, o.away_team
    ) is distinct from (
        n.archive_file, n.league, n.season, n.home_team_id, n.away_team_id, n.home_team, n.away_team
    );
