-- How the played matches in `loaded` differ from those in `held`.
with compared as (
    select
        coalesce(n.match_id, o.match_id) as match_id,
        coalesce(n.league, o.league) as league,
        coalesce(n.season, o.season) as season,
        coalesce(n.match_date, o.match_date) as match_date,
        coalesce(n.home_team, o.home_team) as home_team,
        coalesce(n.away_team, o.away_team) as away_team,
        nullif(o.league, coalesce(n.league, o.league)) as previous_league,
        case
            when o.match_id is null or (o.archive_file is null and n.archive_file is not null)
                then 'added'
            when n.match_id is null or (n.archive_file is null and o.archive_file is not null)
                then 'removed'
            when
                o.rows_hash != n.rows_hash or o.league != n.league or o.season != n.season
                or o.home_goals != n.home_goals or o.away_goals != n.away_goals
                then 'revised'
        end as change
    from held as o
    full join loaded as n on o.match_id = n.match_id
)

select
    match_id,
    change,
    league,
    season,
    match_date,
    home_team,
    away_team,
    previous_league
from compared
where change is not null
-- A result whose match has got Understat's id is not removed.
qualify
    change != 'removed' or match_id >= 0
    or count(*) over (partition by league, season, home_team, away_team) = 1
order by match_date, match_id;
