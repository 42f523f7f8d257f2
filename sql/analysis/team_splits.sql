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
        if(v.is_for, p.team_id, p.opponent_id) as team_id,
        unnest(['situation', 'body_part', 'score_state']) as split_by,
        unnest([
            p.situation,
            p.body_part,
            case
                when v.is_for or p.score_state = 'level' then p.score_state
                when p.score_state = 'leading' then 'trailing'
                else 'leading'
            end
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
    sum(if(b.is_for, b.attempts, 0))::integer as attempts_for,
    sum(if(b.is_for, b.goals, 0))::integer as goals_for,
    sum(if(b.is_for, b.xg, 0)) as xg_sum_for,
    sum(if(b.is_for, 0, b.attempts))::integer as attempts_against,
    sum(if(b.is_for, 0, b.goals))::integer as goals_against,
    sum(if(b.is_for, 0, b.xg)) as xg_sum_against
from both_ends as b
inner join main.teams as t on b.team_id = t.team_id
group by all;
