-- The sources disagree about these scores. The first is the one in use.
select
    m.match_id,
    m.home_team || ' v ' || m.away_team as clubs,
    m.home_goals || '-' || m.away_goals as score,
    m.data_note as note
from main.matches as m
anti join main.rulings as r on m.match_id = r.match_id
where m.disputed_score is not null
order by m.match_date desc, m.match_id asc;
