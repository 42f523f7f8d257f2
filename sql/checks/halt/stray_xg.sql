-- An xG value is not a probability, or belongs to no attempt.
select g.shot_id
from main.shot_xg as g
left join main.shots as s on g.shot_id = s.shot_id and not s.is_own_goal
where s.shot_id is null or not (g.xg between 0 and 1 and g.blend_xg between 0 and 1);
