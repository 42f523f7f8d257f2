-- Step 4 of league_table: head-to-head, which counts only once the tied clubs have all met twice.
create or replace macro internal.table_h2h(
    for_league, for_season, from_date, to_date, venue
) as table
    select
        t.*,
        case
            when
                sum(h.meetings) over (partition by t.league, t.season, t.tied)
                >= 2 * len(t.tied) * (len(t.tied) - 1)
                then h.scores
            else [0, 0, 0, 0]
        end as h2h_scores
    from internal.table_ties(for_league, for_season, from_date, to_date, venue) as t,
        lateral (
            select
                count(*) as meetings,
                [
                    coalesce(sum(u.m.points), 0), coalesce(sum(u.m.scored - u.m.conceded), 0),
                    coalesce(sum(u.m.scored), 0), coalesce(sum(u.m.scored * u.m.is_away), 0)
                ] as scores
            from (select unnest(t.meetings) as m) as u
            where list_contains(t.tied, u.m.opponent_id)
        ) as h;
