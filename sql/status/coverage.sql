create or replace table main.coverage as
with shot_counts as (
    select
        s.match_id,
        count(*) as shots,
        count(a.shot_id) filter (where a.assister_id is null) as unlinked_key_passes,
        count(a.shot_id) filter (where a.assister_id is null and s.result = 'goal')
            as unlinked_assists
    from main.shots as s
    left join internal.assisters as a on s.shot_id = a.shot_id
    group by s.match_id
)

select
    m.league,
    m.season,
    count(*) as fixtures,
    count(*) filter (where m.is_played) as played,
    count(*) filter (where m.data_status = 'complete') as complete,
    count(*) filter (where m.data_status = 'not_fetched') as not_fetched,
    count(*) filter (where m.match_id in (select f.match_id from main.faulty_matches as f))
        as faulty,
    coalesce(sum(s.shots), 0)::integer as shots,
    max(m.match_date) filter (where s.shots > 0) as newest_match_date,
    any_value(z.missing) as missing,
    count(*) filter (where m.data_status = 'result_only') as result_only,
    any_value(z.results_to) as results_to,
    count(*) filter (where m.match_id in (select l.match_id from internal.timed_line_ups as l))
        as with_line_up,
    coalesce(sum(s.unlinked_key_passes), 0)::integer as unlinked_key_passes,
    coalesce(sum(s.unlinked_assists), 0)::integer as unlinked_assists
from main.matches as m
inner join main.seasons as z on m.league = z.league and m.season = z.season
left join shot_counts as s on m.match_id = s.match_id
group by m.league, m.season
order by m.league, m.season;
