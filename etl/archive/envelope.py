"""Archive files' names and stamps, and the gzipped JSON that holds one list or one match."""

import gzip
import hashlib
import re
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import Field, NaiveDatetime, TypeAdapter
from typing_extensions import TypedDict

from etl.results.season_file import SeasonFile
from etl.understat.payloads import MATCH_FIELDS, Id, League, LineUps, Match, Season, Shot, Side


@dataclass(frozen=True, slots=True)
class Stamp:
    league: Annotated[str, Field(pattern=r"^\w{1,40}$")]
    season: Season
    match_id: Id | None = None
    """None for a league list, or a file of many matches."""
    fetched_at: NaiveDatetime | None = None
    """In UTC. None for an import, so that the same import always makes the same file."""
    fetched_on: date | None = None
    """The run's own date, which `--today` may have set."""
    listed_result: str | None = None
    """What the list said of the match when it was fetched."""
    from_mirror: Literal[True] | None = None
    results_only: Literal[True] | None = None
    """It is a season file in openfootball's form, and not Understat's."""

    @property
    def origin(self) -> Literal["source", "mirror", "import"]:
        return "source" if self.fetched_at else "mirror" if self.from_mirror else "import"


class MatchFile(TypedDict):
    shotbase: Stamp
    payload: Match


class LeagueFile(TypedDict):
    shotbase: Stamp
    payload: League


class ResultsFile(TypedDict):
    shotbase: Stamp
    payload: SeasonFile


def _for_loading() -> Any:
    """A match file without what each shot repeats about its match. It parses in half the time."""
    define: Any = TypedDict
    fields = get_type_hints(Shot, include_extras=True)
    shot = define("OwnFields", {name: fields[name] for name in fields if name not in MATCH_FIELDS})
    match = define("Rows", {"shots": dict[Side, list[shot]], "rosters": LineUps})  # type: ignore[valid-type]
    return define("RowsFile", {"payload": match})


MATCH_ROWS: TypeAdapter[MatchFile] = TypeAdapter(_for_loading())
STAMP = TypeAdapter(Stamp)
MATCH_FILE = TypeAdapter(MatchFile)
LEAGUE_FILE = TypeAdapter(LeagueFile)
RESULTS_FILE = TypeAdapter(ResultsFile)


def digest(payload: bytes) -> str:
    return hashlib.sha256(payload).hexdigest()[:16]


FILE_NAME = re.compile(
    r"(\d+_|results_)?(\d{8}T\d{12}|import)_[0-9a-f]{16}\.json\.gz"
    r"|(shots|matches)_[0-9a-f]{16}\.parquet"
)


def file_name(stamp: Stamp, payload: bytes, folder: str | None = None) -> str:
    """The path inside the archive of a list or a match."""
    when = f"{stamp.fetched_at:%Y%m%dT%H%M%S%f}" if stamp.fetched_at else "import"
    kind, prefix = ("leagues", "") if stamp.match_id is None else ("matches", f"{stamp.match_id}_")
    if stamp.results_only:
        kind, prefix = "results", "results_"
    name = f"{prefix}{when}_{digest(payload)}.json.gz"
    return f"{folder or kind}/{stamp.league}_{stamp.season}/{name}"


def table_file_name(stamp: Stamp, content: bytes, folder: str, has_match_rows: bool) -> str:
    """Return the path inside the archive of a Parquet file of many matches."""
    kind = "matches" if has_match_rows else "shots"
    return f"{folder}/{stamp.league}_{stamp.season}/{kind}_{digest(content)}.parquet"


def has_match_rows(file: str) -> bool:
    return file.rpartition("/")[2].startswith("matches_")


def is_list(file: str) -> bool:
    return file.endswith(".gz") and not re.match(r"\d+_", file.rpartition("/")[2])


def is_results(file: str) -> bool:
    return file.rpartition("/")[2].startswith("results_")


def seal(stamp: Stamp, payload: bytes) -> bytes:
    """The payload goes in byte for byte, with any fields that we don't read."""
    head = STAMP.dump_json(stamp, exclude_none=True)
    return gzip.compress(b'{"shotbase":%b,"payload":%b}' % (head, payload), 1, mtime=0)


def sealed_payload(text: bytes) -> bytes:
    """The payload of a decompressed archive file, as it went in."""
    return text.partition(b',"payload":')[2].rstrip()[:-1]
