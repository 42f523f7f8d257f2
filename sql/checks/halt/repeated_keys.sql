-- A key is there more than once.
select
    'matches' as relation,
    match_id as id
from main.matches
group by match_id
having count(*) > 1
union all
select
    'shots' as relation,
    shot_id as id
from main.shots
group by shot_id
having count(*) > 1
union all
select
    'appearances' as relation,
    match_id as id
from main.appearances
group by match_id, player_id
having count(*) > 1
union all
select
    'shot_xg' as relation,
    shot_id as id
from main.shot_xg
group by shot_id
having count(*) > 1;
