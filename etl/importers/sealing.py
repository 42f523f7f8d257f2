"""Turning the matches that a file holds into archive files."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from etl.archive import envelope, shot_files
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
        assert found.shots
        ids = pa.array([match.match_id for match in matches], pa.int64())
        content = shot_files.seal(stamp, found.shots.filter(pc.is_in(found.shots["match_id"], ids)))
        file = envelope.shots_file_name(stamp, content, folder)
        yield content, [_version(file, stamp, match) for match in matches]


def _version(file: str, stamp: Stamp, match: FoundMatch) -> MatchVersion:
    implied = match.implied and match.implied._replace(league=stamp.league)
    return MatchVersion(file, stamp, match.match_id, match.tally, implied)
