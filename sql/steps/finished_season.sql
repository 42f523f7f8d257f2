-- The newest season that is over, and whose shots have not stopped part way. A stray match from
-- another league does not keep it from counting.
select m.season
from main.matches as m
inner join main.seasons as s on m.league = s.league and m.season = s.season
inner join main.coverage as c on m.league = c.league and m.season = c.season
where m.is_reliable
group by m.season
having
    avg((
        s.is_over and s.missing <= 0.1 * s.full_season and c.result_only <= 0.1 * c.played
    )::integer) >= 0.9
order by m.season desc
limit 1;
