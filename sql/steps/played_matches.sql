-- The hashes tell a real revision from the same rows in another archive file.
with shot_hashes as (
    select
        match_id,
        sum(hash(
            shot_id, minute, side, player_id, x, y, result, situation, body_part, last_action,
            understat_xg
        ))::varchar as shots_hash
    from main.shots
    group by match_id
),

line_up_hashes as (
    select
        match_id,
        sum(hash(player_id, side, position, minutes, yellow_cards, red_cards))::varchar
            as line_up_hash
    from main.appearances
    group by match_id
)

select
    m.match_id,
    m.league,
    m.season,
    m.match_date,
    m.home_team,
    m.away_team,
    m.home_goals,
    m.away_goals,
    m.data_status,
    v.archive_file,
    v.has_line_up,
    concat(s.shots_hash, ' ', l.line_up_hash) as rows_hash
from main.matches as m
left join main.match_versions as v on m.match_id = v.match_id
left join shot_hashes as s on m.match_id = s.match_id
left join line_up_hashes as l on m.match_id = l.match_id
where m.is_played;
