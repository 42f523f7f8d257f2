"""One archive file: a gzipped JSON object with a stamp that says what its payload is."""

import gzip
import hashlib
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import Field, NaiveDatetime, TypeAdapter
from typing_extensions import TypedDict

from etl.understat.payloads import Id, League, LineUps, Match, Season, Shot, Side


@dataclass(frozen=True, slots=True)
class Stamp:
    league: Annotated[str, Field(pattern=r"^\w{1,40}$")]
    season: Season
    match_id: Id | None = None
    """None for a league list."""
    fetched_at: NaiveDatetime | None = None
    """In UTC. None for an import, so that the same import always makes the same file."""
    fetched_on: date | None = None
    """The run's own date, which `--today` may have set."""
    listed_result: str | None = None
    """What the list said of the match when it was fetched."""

    @property
    def origin(self) -> Literal["source", "import"]:
        return "source" if self.fetched_at else "import"


class MatchFile(TypedDict):
    shotbase: Stamp
    payload: Match


class LeagueFile(TypedDict):
    shotbase: Stamp
    payload: League


def _for_loading() -> Any:
    """A match file without what each shot repeats about its match. It parses in half the time."""
    repeated = ("season", "h_team", "a_team", "h_goals", "a_goals", "date")
    define: Any = TypedDict
    fields = get_type_hints(Shot, include_extras=True)
    shot = define("OwnFields", {name: fields[name] for name in fields if name not in repeated})
    match = define("Rows", {"shots": dict[Side, list[shot]], "rosters": LineUps})  # type: ignore[valid-type]
    return define("RowsFile", {"payload": match})


MATCH_ROWS: TypeAdapter[MatchFile] = TypeAdapter(_for_loading())
STAMP = TypeAdapter(Stamp)
MATCH_FILE = TypeAdapter(MatchFile)
LEAGUE_FILE = TypeAdapter(LeagueFile)


def digest(payload: bytes) -> str:
    return hashlib.sha256(payload).hexdigest()[:16]


def file_name(stamp: Stamp, payload: bytes) -> str:
    """Its path inside the archive."""
    when = f"{stamp.fetched_at:%Y%m%dT%H%M%S%f}" if stamp.fetched_at else "import"
    name = f"{when}_{digest(payload)}.json.gz"
    if stamp.match_id is None:
        return f"leagues/{stamp.league}_{stamp.season}/{name}"
    return f"matches/{stamp.league}_{stamp.season}/{stamp.match_id}_{name}"


def seal(stamp: Stamp, payload: bytes) -> bytes:
    """The payload goes in byte for byte, with any fields that we don't read."""
    head = STAMP.dump_json(stamp, exclude_none=True)
    return gzip.compress(b'{"shotbase":%b,"payload":%b}' % (head, payload), 1, mtime=0)


def sealed_payload(text: bytes) -> bytes:
    """The payload of a decompressed archive file, as it went in."""
    return text.partition(b',"payload":')[2].rstrip()[:-1]
