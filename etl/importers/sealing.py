"""Turning the matches that a file holds into archive files."""

from collections import defaultdict
from collections.abc import Iterator

from etl.archive import envelope, match_tables
from etl.archive.envelope import Stamp
from etl.archive.versions import MatchVersion
from etl.importers.found import Found, FoundMatch

Sealed = tuple[bytes, list[MatchVersion]]
"""An archive file's content, and the matches in it."""


def seal_matches(found: Found, stamps: list[Stamp], folder: str) -> Iterator[Sealed]:
    """`stamps` has one for each match. A table's matches share a file for each stamp."""
    sharing = defaultdict(list)
    for match, stamp in zip(found.matches, stamps, strict=True):
        if match.payload is None:
            sharing[stamp].append(match)
        else:
            file = envelope.file_name(stamp, match.payload, folder)
            yield envelope.seal(stamp, match.payload), [_version(file, stamp, match)]
    for stamp, matches in sharing.items():
        assert found.tables
        tables = found.tables.only([match.match_id for match in matches])
        content = match_tables.encode(stamp, tables)
        file = envelope.table_file_name(stamp, content, folder, len(tables.match_rows) > 0)
        yield content, [_version(file, stamp, match) for match in matches]


def _version(file: str, stamp: Stamp, match: FoundMatch) -> MatchVersion:
    implied = match.implied and match.implied._replace(league=stamp.league)
    return MatchVersion(file, stamp, match.match_id, match.tally, implied)
