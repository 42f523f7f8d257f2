-- Players' totals between two days: by season, by club too, or over all of those.
-- A rate per 90 is over the matches that have a line-up, since only those have minutes.
create or replace macro internal.player_sums(from_date, to_date, by_season, by_club) as table
    select
        t.league,
        t.season,
        t.player_id,
        p.player,
        t.team_id,
        c.team,
        t.minutes,
        t.attempts,
        t.goals,
        t.non_penalty_goals,
        t.xg,
        t.npxg,
        t.understat_xg,
        t.key_passes,
        t.assists,
        t.xg_assisted,
        90 * t.timed_attempts / nullif(t.minutes, 0) as attempts_per_90,
        90 * t.timed_goals / nullif(t.minutes, 0) as goals_per_90,
        90 * t.timed_xg / nullif(t.minutes, 0) as xg_per_90,
        90 * t.timed_npxg / nullif(t.minutes, 0) as npxg_per_90,
        90 * t.timed_xg_assisted / nullif(t.minutes, 0) as xg_assisted_per_90,
        t.goals_over_xg,
        t.goals_over_xg - t.margin as goals_over_xg_low,
        t.goals_over_xg + t.margin as goals_over_xg_high,
        t.attempts_left_out,
        t.blend_xg,
        t.appearances,
        t.usual_position,
        t.first_season,
        t.last_season,
        t.starts,
        t.matches_without_line_up,
        t.understat_xg_chain,
        t.understat_xg_buildup,
        90 * t.understat_xg_chain / nullif(t.minutes, 0) as understat_xg_chain_per_90,
        90 * t.understat_xg_buildup / nullif(t.minutes, 0) as understat_xg_buildup_per_90
    from (
        select
            case when by_season then league end as league,
            case when by_season then season end as season,
            case when by_club then team_id end as team_id,
            player_id,
            sum(minutes) filter (where is_appearance)::integer as minutes,
            nullif(count(*) filter (where is_appearance), 0)::integer as appearances,
            sum(starts) filter (where is_appearance)::integer as starts,
            count(distinct match_id) filter (where not has_line_up)::integer
                as matches_without_line_up,
            case
                when bool_and(understat_xg_chain is not null) filter (where is_appearance)
                    then sum(understat_xg_chain) filter (where is_appearance)
            end as understat_xg_chain,
            case
                when bool_and(understat_xg_buildup is not null) filter (where is_appearance)
                    then sum(understat_xg_buildup) filter (where is_appearance)
            end as understat_xg_buildup,
            coalesce(sum(attempts) filter (where has_line_up), 0) as timed_attempts,
            coalesce(sum(goals) filter (where has_line_up), 0) as timed_goals,
            case
                when sum(unscored) > 0 then null
                else coalesce(sum(xg) filter (where has_line_up), 0)
            end as timed_xg,
            case
                when sum(unscored) > 0 then null
                else coalesce(sum(npxg) filter (where has_line_up), 0)
            end as timed_npxg,
            case
                when sum(unscored) > 0 then null
                else coalesce(sum(xg_assisted) filter (where has_line_up), 0)
            end as timed_xg_assisted,
            list_mode(list_sort(list(position) filter (where minutes > 0))) as usual_position,
            min(season) as first_season,
            max(season) as last_season,
            coalesce(sum(attempts), 0)::integer as attempts,
            coalesce(sum(goals), 0)::integer as goals,
            coalesce(sum(non_penalty_goals), 0)::integer as non_penalty_goals,
            coalesce(sum(key_passes), 0)::integer as key_passes,
            coalesce(sum(assists), 0)::integer as assists,
            case when sum(unscored) > 0 then null else coalesce(sum(xg), 0) end as xg,
            case when sum(unscored) > 0 then null else coalesce(sum(npxg), 0) end as npxg,
            case when sum(unscored) > 0 then null else coalesce(sum(blend_xg), 0) end as blend_xg,
            case when sum(unscored) > 0 then null else coalesce(sum(xg_assisted), 0) end
                as xg_assisted,
            coalesce(sum(understat_xg), 0) as understat_xg,
            case when sum(unscored) > 0 then null else coalesce(sum(goals_over_xg), 0) end
                as goals_over_xg,
            (count(xg) - count(goals_over_xg))::integer as attempts_left_out,
            1.96 * sqrt(coalesce(sum(xg * (1 - xg)) filter (where goals_over_xg is not null), 0))
                as margin
        from internal.player_matches
        where
            match_date >= coalesce(from_date::date, match_date)
            and match_date <= coalesce(to_date::date, match_date)
        group by all
    ) as t
    inner join main.players as p on t.player_id = p.player_id
    left join main.teams as c on t.team_id = c.team_id;
