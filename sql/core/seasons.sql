create or replace table main.seasons as
with sides as (
    select
        league,
        season,
        is_played,
        match_date,
        called_off,
        source,
        unnest([home_team_id, away_team_id]) as team_id
    from main.matches
),

held as (
    select
        league,
        season,
        count(distinct team_id) as clubs,
        count(*) // 2 as fixtures,
        count(*) filter (where is_played) // 2 as played,
        count(*) filter (where called_off = 'cancelled') // 2 as cancelled,
        max(match_date) filter (where is_played and source != 'ruling') as results_to,
        bool_or(team_id in (select n.team_id from internal.club_names as n)) as has_known_club
    from sides
    group by league, season
),

-- A season is a double round robin. The rules give its size before every club has been seen.
sized as (
    select
        h.league,
        h.season,
        h.fixtures,
        h.played,
        h.cancelled,
        h.results_to,
        greatest(h.clubs, case when h.has_known_club then r.clubs end) as clubs,
        case when h.has_known_club then r.stopped_after end as stopped_after,
        max(case when h.played > 0 then h.season end) over (partition by h.league) as latest_season
    from held as h
    asof left join internal.league_rules as r on h.league = r.league and h.season >= r.from_season
),

counted as (
    -- A stopped season's size already leaves out its cancelled matches.
    select
        * replace (if(stopped_after is null, cancelled, 0) as cancelled),
        coalesce(stopped_after, clubs * (clubs - 1)) as full_season
    from sized
),

-- From the data alone, so that the passing of a quiet night changes nothing.
judged as (
    select
        *,
        clubs >= 4 and case
            when season < latest_season then true
            when played < fixtures then played + cancelled >= full_season
            else full_season - played < clubs / 2
        end as is_over,
        -- Once a season is over, a fixture with no result is as missing as one that is not held.
        greatest(full_season - if(is_over, played + cancelled, fixtures), 0) as missing
    from counted
)

select
    league,
    season,
    clubs::integer as clubs,
    full_season::integer as full_season,
    fixtures,
    played,
    missing,
    stopped_after is not null as is_stopped,
    is_over and missing = 0 as is_finished,
    results_to,
    is_over
from judged
order by league, season;
