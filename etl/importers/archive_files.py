"""Turning the matches that were found in a file into files for the archive."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from etl.archive import envelope, match_tables
from etl.archive.file_names import json_file_name, table_file_name
from etl.archive.stamp import Stamp
from etl.archive.versions import MatchVersion
from etl.importers.contents import Contents, FoundMatch


class ArchiveFile(NamedTuple):
    content: bytes
    versions: list[MatchVersion]


def archive_files(contents: Contents, stamps: list[Stamp], folder: str) -> Iterator[ArchiveFile]:
    """Yield a file for each match that came as JSON, and one for each stamp of a table's matches.

    `stamps` has a stamp for each of `contents.matches`.
    """
    from_the_table = defaultdict(list)
    for match, stamp in zip(contents.matches, stamps, strict=True):
        if match.payload is None:
            from_the_table[stamp].append(match)
        else:
            file = json_file_name(stamp, match.payload, folder)
            yield ArchiveFile(envelope.wrap(stamp, match.payload), [_version(file, stamp, match)])
    for stamp, matches in from_the_table.items():
        assert contents.tables
        tables = contents.tables.only([match.match_id for match in matches])
        content = match_tables.encode(stamp, tables)
        file = table_file_name(stamp, content, folder, has_match_rows=len(tables.match_rows) > 0)
        yield ArchiveFile(content, [_version(file, stamp, match) for match in matches])


def _version(file: str, stamp: Stamp, match: FoundMatch) -> MatchVersion:
    implied = match.implied._replace(league=stamp.league) if match.implied else None
    return MatchVersion((file,), stamp, match.match_id, match.tally, implied)
