-- The steps before this are table_matches, table_sums, table_ties and table_h2h.
create or replace macro main.league_table(
    for_league, for_season, from_date := null, to_date := null, venue := null
) as table
    select
        t.league,
        t.season,
        rank() over (
            partition by t.league, t.season
            order by list_select(t.scores || t.h2h_scores, t.places) desc
        ) as position,
        t.team_id,
        t.team,
        t.played,
        t.won,
        t.drawn,
        t.lost,
        t.goals_for,
        t.goals_against,
        t.goals_for - t.goals_against as goal_difference,
        t.points,
        t.xg_for,
        t.xg_against,
        t.xpts,
        t.points_over_xpts,
        case
            when t.xpts is not null
                then rank() over (
                    partition by t.league, t.season order by t.xpts / t.matches_with_xg desc
                )
        end as expected_position,
        t.matches_with_xg,
        z.missing,
        t.points_deducted,
        t.points_over_xpts - t.margin as points_over_xpts_low,
        t.points_over_xpts + t.margin as points_over_xpts_high,
        t.goals_over_xg,
        t.goals_against_over_xg,
        t.blend_xg_for,
        t.blend_xg_against,
        t.blend_xpts,
        t.understat_xg_for,
        t.understat_xg_against,
        t.understat_xpts
    from internal.table_h2h(for_league, for_season, from_date, to_date, venue) as t
    left join internal.team_seasons as z
        on t.league = z.league and t.season = z.season and t.team_id = z.team_id
    order by t.league, t.season, position, t.team;
