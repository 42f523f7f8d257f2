select h.archive_file
from held as h
left join internal.list_versions as v on h.league = v.league and h.season = v.season
where
    h.archive_file not in (select a.file from archive_files as a)
    and (v.results >= h.results and h.archive_file not like 'imported/%') is distinct from true;
