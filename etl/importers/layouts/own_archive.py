"""Single files from the archive of a Shotbase home.

They get the checks that any other file gets. They keep their stamps, so that fetched revisions stay
in their order, and the mirror's matches are still known to be whole.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from etl.archive import envelope, match_tables
from etl.archive.file_names import TABLE_KINDS, kind_of
from etl.archive.stamp import STAMP
from etl.importers.contents import Contents, FoundList, FoundMatch, FoundResults, real_league
from etl.importers.errors import RefusedError
from etl.importers.formats.columnar import read_parquet
from etl.importers.formats.table import from_arrow
from etl.importers.layouts import pannadata
from etl.importers.layouts.shot_table import read_shots
from etl.understat import payloads


def is_json_file(value: Any) -> bool:
    return isinstance(value, dict) and {"shotbase", "payload"} <= value.keys()


def read_json_file(content: bytes, value: dict[str, Any]) -> Contents:
    """Read a match, a fixture list or a season's results. `value` is the decoded `content`."""
    stamp = payloads.parse(STAMP, value["shotbase"])
    try:
        stamp = replace(stamp, league=real_league(stamp.league))
    except ValueError as error:
        raise RefusedError(str(error)) from None
    payload = envelope.payload_of(content)
    if stamp.results_only:
        return Contents(results=[FoundResults(payload, stamp.league, stamp.season, stamp)])
    if stamp.match_id is None:
        parsed = payloads.parse(payloads.LEAGUE, payload)
        return Contents(lists=[FoundList(payload, parsed, stamp.league, stamp.season, stamp)])
    match = payloads.parse(payloads.MATCH, payload)
    return Contents(matches=[FoundMatch.of(match, stamp.match_id, payload, stamp.league, stamp)])


def is_table_file(path: Path) -> bool:
    return kind_of(path.name) in TABLE_KINDS and match_tables.stamp_of(path) is not None


def read_table_file(content: bytes) -> list[Contents]:
    """Read a Parquet file of many matches."""
    flat_columns = read_parquet(content)  # which also refuses a file that is too large
    try:
        stamp, held = match_tables.decode(content)
    except (pa.ArrowException, OSError, KeyError) as error:
        raise RefusedError(f"the archive file is damaged ({error})") from None
    if len(held.match_rows):
        match_rows = pannadata.MatchRows.read(from_arrow(held.match_rows))
        line_ups = from_arrow(held.line_ups) if len(held.line_ups) else None
        found = list(pannadata.read_copy(match_rows, from_arrow(held.shots), line_ups))
    else:
        found = [read_shots(flat_columns)]
    if stamp.from_mirror:
        for contents in found:
            for match in contents.matches:
                match.stamp = stamp
    return found
