-- Step 1 of league_table: the matches that count. The steps are macros, and not CTEs, because
-- DuckDB 1.4.0 loses a stored macro's WITH clause.
create or replace macro internal.table_matches(
    for_league, for_season, from_date, to_date, venue
) as table
    select
        m.*,
        max(m.match_date) over whole_season as last_date,
        -- The standings are the table from the season's start, at both venues.
        w.only_side is null
        and min(m.match_date) over whole_season >= w.first_day as is_of_standings
    from internal.team_results as m
    inner join ( -- noqa: ST05
        select
            case
                when for_league is null then null
                when bool_or(internal.league_key(league) = internal.league_key(for_league))
                    then arg_max(
                        league, internal.league_key(league) = internal.league_key(for_league)
                    )
                else
                    error(concat(
                        'unknown league ''', for_league, '''; the leagues are ',
                        string_agg(league, ', ' order by league)
                    ))
            end as league,
            internal.start_year(for_season) as season,
            coalesce(from_date::date, date '0001-01-01') as first_day,
            coalesce(to_date::date, date '9999-01-01') as last_day,
            case
                when venue is null then null
                when lower(venue::varchar) in ('home', 'away') then lower(venue::varchar)
                else error('venue is ''home'' or ''away''')
            end as only_side
        from internal.known_leagues
    ) as w on m.league = coalesce(w.league, m.league) and m.season = coalesce(w.season, m.season)
    window whole_season as (partition by m.league, m.season)
    qualify
        m.match_date between w.first_day and w.last_day and m.side = coalesce(w.only_side, m.side);
