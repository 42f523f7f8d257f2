-- Goals are taken to be Poisson around xG times a skill, which has a gamma prior with a mean of 1.
-- The prior is worth 75 xG. benchmarks/finishing.py chose that on seasons up to 2018/19.
create or replace view main.player_finishing as
with careers as (
    select
        s.player_id,
        count(*)::integer as attempts,
        count(*) filter (where s.result = 'goal')::integer as non_penalty_goals,
        sum(g.blend_xg) as blend_npxg
    from main.shots as s
    inner join main.shot_xg as g on s.shot_id = g.shot_id
    inner join main.matches as m on s.match_id = m.match_id
    where s.situation != 'penalty' and m.is_reliable
    group by s.player_id
),

shrunk as (
    select
        *,
        (non_penalty_goals + 75) / (blend_npxg + 75) as finishing,
        1 / (9 * (non_penalty_goals + 75)) as root_variance
    from careers
)

select
    s.player_id,
    p.player,
    p.latest_team,
    s.attempts,
    s.non_penalty_goals,
    s.blend_npxg,
    s.non_penalty_goals / s.blend_npxg as raw_finishing,
    s.finishing,
    -- Wilson and Hilferty's quantiles of a gamma distribution, whose cube root is close to normal.
    s.finishing * pow(1 - s.root_variance - 1.96 * sqrt(s.root_variance), 3) as finishing_low,
    s.finishing * pow(1 - s.root_variance + 1.96 * sqrt(s.root_variance), 3) as finishing_high
from shrunk as s
inner join main.players as p on s.player_id = p.player_id;
