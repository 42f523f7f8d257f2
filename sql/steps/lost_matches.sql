-- Another version that is as good can stand in for a lost one, but not for an import, which may
-- have been a correction. A match that is joined from several files has a plus sign between them.
with sources as (
    select
        *,
        unnest(string_split(archive_file, ' + ')) as file
    from held
)

select distinct s.file
from sources as s
left join main.match_versions as v on s.match_id = v.match_id
left join main.matches as m on s.match_id = m.match_id
where
    s.file not in (select a.file from archive_files as a)
    and (
        s.file not like 'imported/%'
        and v.has_line_up >= s.has_line_up and (m.is_reliable or m.data_status = s.data_status)
    ) is distinct from true;
