-- How often the shooter had used each foot before this attempt, in any league.
create or replace table internal.foot_history as
select
    s.shot_id,
    (count(*) filter (where s.body_part = 'left_foot') over earlier)::integer as left_foot_shots,
    (count(*) filter (where s.body_part = 'right_foot') over earlier)::integer as right_foot_shots
from main.shots as s
inner join main.matches as m on s.match_id = m.match_id
where not s.is_own_goal
window
    earlier as (
        partition by s.player_id order by m.match_date, s.shot_id
        rows between unbounded preceding and 1 preceding
    )
order by s.shot_id;
