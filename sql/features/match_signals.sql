-- What each played match shows of the two clubs' strength, from Understat's figures alone. Never
-- from shot_xg, whose models have seen later matches.
create or replace table internal.match_signals as
with gains as (
    select
        s.match_id,
        s.side,
        internal.chain_gain(s.understat_xg, s.match_id, q.chain_id, s.shot_id) as xg
    from main.shots as s
    inner join internal.shot_sequence as q on s.shot_id = q.shot_id
    where
        s.match_id in (
            select m.match_id from main.matches as m
            where m.understat_home_xg is null and m.is_reliable
        )
),

-- Sums are of decimals, so that they do not depend on the order of the rows.
unlisted as (
    select
        match_id,
        sum(if(side = 'home', xg, 0)::decimal(18, 12))::double as home_xg,
        sum(if(side = 'away', xg, 0)::decimal(18, 12))::double as away_xg
    from gains
    group by match_id
),

attempts as (
    select
        match_id,
        side = 'home' as is_home,
        (result in ('goal', 'saved_shot'))::integer as on_target,
        if(situation = 'penalty', 0, sqrt(understat_xg))::decimal(18, 12) as root_xg,
        if(situation = 'penalty', understat_xg, 0)::decimal(18, 12) as penalty_xg,
        if(situation in ('penalty', 'open_play'), 0, understat_xg)::decimal(18, 12) as set_piece_xg
    from main.shots
    where not is_own_goal
),

totals as (
    select
        match_id,
        sum(if(is_home, on_target, 0))::double as home_on_target,
        sum(if(not is_home, on_target, 0))::double as away_on_target,
        sum(if(is_home, root_xg, 0))::double as home_root_xg,
        sum(if(not is_home, root_xg, 0))::double as away_root_xg,
        sum(if(is_home, penalty_xg, 0))::double as home_penalty_xg,
        sum(if(not is_home, penalty_xg, 0))::double as away_penalty_xg,
        sum(if(is_home, set_piece_xg, 0))::double as home_set_piece_xg,
        sum(if(not is_home, set_piece_xg, 0))::double as away_set_piece_xg
    from attempts
    group by match_id
)

select
    m.match_id,
    coalesce(m.understat_home_xg, u.home_xg) as home_xg,
    coalesce(m.understat_away_xg, u.away_xg) as away_xg,
    t.* exclude (match_id) -- noqa: RF02
from main.matches as m
left join unlisted as u on m.match_id = u.match_id
left join totals as t on m.match_id = t.match_id and m.is_reliable
where m.is_played and not m.is_placeholder
order by m.match_id;
