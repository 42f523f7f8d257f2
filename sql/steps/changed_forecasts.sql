-- The forecasts in `made` that differ from the match's latest up to the day they were made on.
with latest as (
    select f.*
    from main.forecasts as f
    inner join made as m on f.match_id = m.match_id and f.made_on <= m.made_on
    where not f.is_backtest
    qualify f.made_on = max(f.made_on) over (partition by f.match_id)
)

select m.* replace (m.match_date::date as match_date, m.results_to::date as results_to)
from made as m
left join latest as l on m.match_id = l.match_id
where
    l.match_id is null
    or l.made_on < m.made_on and (
        l.match_date != m.match_date
        or abs(l.home_xg - m.home_xg) + abs(l.away_xg - m.away_xg) > 1e-8
        or abs(l.both_score_prob - m.both_score_prob) > 1e-8
    )
order by m.match_id;
