create or replace view main.team_splits as
with pairings as (
    select
        league,
        season,
        team_id,
        opponent_id,
        situation,
        body_part,
        score_state,
        zone,
        count(*) as attempts,
        count(*) filter (where is_goal) as goals,
        sum(xg) as xg
    from main.shot_details
    group by all
),

-- A shot taken while leading is one conceded while trailing.
both_ends as (
    select
        p.league,
        p.season,
        v.is_for,
        p.attempts,
        p.goals,
        p.xg,
        case when v.is_for then p.team_id else p.opponent_id end as team_id,
        unnest(['situation', 'body_part', 'score_state', 'zone']) as split_by,
        unnest([
            p.situation,
            p.body_part,
            case
                when v.is_for or p.score_state = 'level' then p.score_state
                when p.score_state = 'leading' then 'trailing'
                else 'leading'
            end,
            p.zone
        ]) as category
    from pairings as p
    cross join (values (true), (false)) as v (is_for)
)

select
    b.league,
    b.season,
    b.team_id,
    t.team,
    b.split_by,
    b.category,
    sum(case when b.is_for then b.attempts else 0 end)::integer as attempts_for,
    sum(case when b.is_for then b.goals else 0 end)::integer as goals_for,
    sum(b.xg * b.is_for::integer) as xg_sum_for,
    sum(case when b.is_for then 0 else b.attempts end)::integer as attempts_against,
    sum(case when b.is_for then 0 else b.goals end)::integer as goals_against,
    sum(b.xg * (not b.is_for)::integer) as xg_sum_against,
    s.club_matches,
    s.club_matches_with_shots
from both_ends as b
inner join main.teams as t on b.team_id = t.team_id
inner join internal.team_seasons as s
    on b.league = s.league and b.season = s.season and b.team_id = s.team_id
group by all;
