"""The names of archive files: `<folder>/<league>_<season>/<name>`.

A name says what kind of file it is, and ends in a digest of the content. Anything else in the
archive's folder is not ours, and is left alone.
"""

import hashlib
import re
from enum import Enum

from etl.archive.stamp import Stamp

IMPORTED = "imported"
"""The folder for imported files. One that no import's record lists is not loaded."""
MIRROR = "mirror"
FOLDERS = ("leagues", "matches", MIRROR, "results", IMPORTED)

_TIME_AND_DIGEST = r"(\d{8}T\d{12}|import)_[0-9a-f]{16}\.json\.gz"


class Kind(Enum):
    """The kinds of archive files, each with the pattern of its names."""

    MATCH = re.compile(rf"\d+_{_TIME_AND_DIGEST}")
    LIST = re.compile(_TIME_AND_DIGEST)
    RESULTS = re.compile(rf"results_{_TIME_AND_DIGEST}")
    SHOT_TABLE = re.compile(r"shots_[0-9a-f]{16}\.parquet")
    MATCH_TABLE = re.compile(r"matches_[0-9a-f]{16}\.parquet")


TABLE_KINDS = (Kind.SHOT_TABLE, Kind.MATCH_TABLE)


def kind_of(file: str) -> Kind | None:
    """Return the kind of archive file that has this name or path, or None if it is not ours."""
    name = file.rpartition("/")[2]
    for kind in Kind:
        if kind.value.fullmatch(name):
            return kind
    return None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def json_file_name(stamp: Stamp, payload: bytes, folder: str | None = None) -> str:
    """Return the path of a match, a fixture list or a season's results. Each has a usual folder."""
    if stamp.results_only:
        usual_folder, prefix = "results", "results_"
    elif stamp.match_id is None:
        usual_folder, prefix = "leagues", ""
    else:
        usual_folder, prefix = "matches", f"{stamp.match_id}_"
    when = f"{stamp.fetched_at:%Y%m%dT%H%M%S%f}" if stamp.fetched_at else "import"
    name = f"{prefix}{when}_{digest(payload)}.json.gz"
    return f"{folder or usual_folder}/{stamp.league}_{stamp.season}/{name}"


def table_file_name(stamp: Stamp, content: bytes, folder: str, has_match_rows: bool) -> str:
    """Return the path of a Parquet file of many matches."""
    prefix = "matches" if has_match_rows else "shots"
    return f"{folder}/{stamp.league}_{stamp.season}/{prefix}_{digest(content)}.parquet"
