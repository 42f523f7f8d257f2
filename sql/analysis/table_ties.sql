-- Step 3 of league_table: each club's scores, and `tied`, the clubs that are level with it when
-- head-to-head comes into it.
create or replace macro internal.table_ties(
    for_league, for_season, from_date, to_date, venue
) as table
    select
        t.*,
        b.places,
        list(t.team_id order by t.team_id) over (
            partition by t.league, t.season, list_select(t.scores, b.places_before_h2h)
        ) as tied
    from (
        select
            *,
            (points_won - points_deducted)::integer as points,
            [
                points_won - points_deducted, (points_won - points_deducted) / played, play_offs,
                goals_for - goals_against, goals_for, away_goals, won, away_wins
            ] as scores
        from internal.table_sums(for_league, for_season, from_date, to_date, venue)
    ) as t
    inner join internal.tie_breaks as b on t.league = b.league and t.season = b.season;
