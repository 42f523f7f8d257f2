-- A season's clubs, with the rulings that were made up to the day `ruled_by`. One with no date
-- counts as made on the day of the latest match held, as in league_table.
with last_match as (
    select max(match_date) as match_date
    from main.matches
    where league = getvariable('league') and season = getvariable('season')::integer and is_played
)

select
    s.team_id,
    t.team,
    coalesce(sum(r.points_deducted) filter (where r.kind = 'deduction'), 0)::integer as deducted,
    count(*) filter (where r.kind = 'play_off') as play_offs
from internal.team_seasons as s
inner join main.teams as t on s.team_id = t.team_id
cross join last_match as m
left join main.rulings as r
    on
        s.league = r.league and s.season = r.season and s.team_id = r.team_id
        and coalesce(r.ruled_on, m.match_date) <= getvariable('ruled_by')::date
where s.league = getvariable('league') and s.season = getvariable('season')::integer
group by s.team_id, t.team
order by s.team_id;
