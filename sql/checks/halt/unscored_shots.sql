-- Some attempts have xG and these do not, so sums would mix the two.
select s.shot_id
from main.shots as s
left join main.shot_xg as g on s.shot_id = g.shot_id
where g.shot_id is null and not s.is_own_goal and exists (select 1 from main.shot_xg);
