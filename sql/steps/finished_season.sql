-- The newest season that is over. A stray match from another league does not keep it from counting.
select m.season
from main.matches as m
inner join main.seasons as s on m.league = s.league and m.season = s.season
where m.is_reliable
group by m.season
having avg(s.is_finished::integer) >= 0.9
order by m.season desc
limit 1;
