-- The matches in `due` are those whose inputs or model are not what they were last scored with.
-- A match's inputs can change without it: an earlier match alters its players' foot history.
create or replace temp table due as
with inputs as (
    select
        match_id,
        bit_xor(row_hash) as rows_hash
    from attempts
    group by match_id
),

wanted as (
    select
        m.match_id,
        m.season,
        m.home_goals,
        m.away_goals,
        m.data_status = 'xg_mismatch' as has_faulty_xg,
        getvariable('model_id') as model_id,
        hash(i.rows_hash, m.home_goals, m.away_goals, m.data_status = 'xg_mismatch') as inputs_hash
    from main.matches as m
    left join inputs as i on m.match_id = i.match_id
    where m.match_id in (select s.match_id from main.shots as s)
)

select w.*
from wanted as w
anti join internal.scored as s
    on w.match_id = s.match_id and w.inputs_hash = s.inputs_hash and w.model_id = s.model_id;
