-- In a season of some size, xG is over 15% away from goals. Consider `shotbase model --refit`.
select
    s.season,
    round(sum(g.xg) / count(*) filter (where s.result = 'goal'), 2) as xg_per_goal
from main.shot_xg as g
inner join main.shots as s on g.shot_id = s.shot_id
group by s.season
having count(*) >= 10000 and abs(xg_per_goal - 1) > 0.15;
