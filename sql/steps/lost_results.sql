-- A later download can stand in for a lost one. Nothing stands in for an import.
select h.archive_file
from held as h
anti join internal.result_versions as v
    on
        h.league = v.league and h.season = v.season and h.results <= v.results
        and h.source = 'openfootball' and v.source = 'openfootball'
where h.archive_file not in (select a.file from archive_files as a);
