-- A subquery, because DuckDB 1.4.0 loses a stored macro's WITH clause.
create or replace macro main.league_table(
    for_league, for_season, from_date := null, to_date := null, venue := null
) as table
    select
        league,
        season,
        rank() over (
            partition by league, season order by points desc, goal_difference desc, goals_for desc
        ) as position,
        team_id,
        team,
        played,
        won,
        drawn,
        lost,
        goals_for,
        goals_against,
        goal_difference,
        points,
        xg_for,
        xg_against,
        xpts,
        points_over_xpts,
        case
            when xpts is not null then rank() over (partition by league, season order by xpts desc)
        end as expected_position,
        matches_with_xg,
        (
            select s.missing from internal.team_seasons as s
            where
                s.season = totals.season and s.team_id = totals.team_id and s.league = totals.league
        ) as missing
    from (
        select
            league,
            season,
            team_id,
            arg_max(team, match_date) as team,
            count(*) as played,
            count(*) filter (where points = 3) as won,
            count(*) filter (where points = 1) as drawn,
            count(*) filter (where points = 0) as lost,
            sum(goals_for)::integer as goals_for,
            sum(goals_against)::integer as goals_against,
            sum(goals_for - goals_against)::integer as goal_difference,
            sum(points)::integer as points,
            sum(xg_for) as xg_for,
            sum(xg_against) as xg_against,
            sum(xpts) as xpts,
            sum(points - xpts) as points_over_xpts,
            count(xpts) as matches_with_xg
        from main.team_matches
        where
            lower(league) = lower(coalesce(for_league, league))
            and season = coalesce(for_season, season)
            and match_date >= coalesce(from_date::date, match_date)
            and match_date <= coalesce(to_date::date, match_date)
            and case
                when venue is null then true
                when lower(venue::varchar) in ('home', 'away') then side = lower(venue::varchar)
                else error('venue is ''home'' or ''away''')
            end
        group by league, season, team_id
    ) as totals
    order by league, season, position, team;
