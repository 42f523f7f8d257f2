-- Shots that are not in the warehouse, from the table `given`, in place of the real tables.
create schema internal;

create view main.shots as
select
    * exclude (foot_shots),
    result = 'own_goal' as is_own_goal,
    if(is_assisted, '', null) as assister
from given;

create view internal.foot_history as
select
    shot_id,
    foot_shots[1] as left_foot_shots,
    foot_shots[2] as right_foot_shots
from given;
