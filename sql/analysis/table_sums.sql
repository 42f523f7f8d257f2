-- Step 2 of league_table: each club's sums, and the rulings that count.
create or replace macro internal.table_sums(
    for_league, for_season, from_date, to_date, venue
) as table
    select
        t.*,
        coalesce(sum(r.points_deducted) filter (where r.kind = 'deduction'), 0)::integer
            as points_deducted,
        count(*) filter (where r.kind = 'play_off') as play_offs
    from (
        select
            league,
            season,
            team_id,
            arg_max(team, match_date) as team,
            any_value(is_of_standings) as is_of_standings,
            any_value(last_date) as last_date,
            count(*) as played,
            count(*) filter (where points = 3) as won,
            count(*) filter (where points = 1) as drawn,
            count(*) filter (where points = 0) as lost,
            sum(points) as points_won,
            sum(goals_for)::integer as goals_for,
            sum(goals_against)::integer as goals_against,
            sum(goals_for * (side = 'away')::integer) as away_goals,
            count(*) filter (where points = 3 and side = 'away') as away_wins,
            sum(xg_for) as xg_for,
            sum(xg_against) as xg_against,
            sum(xpts) as xpts,
            sum(points_over_xpts) as points_over_xpts,
            1.96 * sqrt(sum(points_variance)) as margin,
            sum(goals_over_xg) as goals_over_xg,
            sum(goals_against_over_xg) as goals_against_over_xg,
            sum(blend_xg_for) as blend_xg_for,
            sum(blend_xg_against) as blend_xg_against,
            sum(blend_xpts) as blend_xpts,
            sum(understat_xg_for) as understat_xg_for,
            sum(understat_xg_against) as understat_xg_against,
            sum(understat_xpts) as understat_xpts,
            count(xpts) as matches_with_xg,
            list({
                'opponent_id': opponent_id, 'points': points, 'scored': goals_for,
                'conceded': goals_against, 'is_away': (side = 'away')::integer
            }) as meetings
        from internal.table_matches(for_league, for_season, from_date, to_date, venue)
        group by league, season, team_id
    ) as t
    left join main.rulings as r
        on
            t.league = r.league and t.season = r.season and t.team_id = r.team_id
            and t.is_of_standings
            and (to_date is null or coalesce(r.ruled_on, t.last_date) <= to_date::date)
    group by all;
