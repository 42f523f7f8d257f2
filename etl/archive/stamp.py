"""The note inside each archive file of what it holds and where that came from."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from pydantic import Field, NaiveDatetime, TypeAdapter

from etl.understat.payloads import Id, Season
from etl.understat.scope import LeagueSeason


@dataclass(frozen=True, slots=True)
class Stamp:
    league: Annotated[str, Field(pattern=r"^\w{1,40}$")]
    season: Season
    match_id: Id | None = None
    """None unless the file holds a single match."""
    fetched_at: NaiveDatetime | None = None
    """In UTC. None for an import or the mirror, so that the same data makes the same file."""
    fetched_on: date | None = None
    """The run's own date, which `--today` may have set."""
    listed_result: str | None = None
    """The score and xG that the fixture list gave the match when it was fetched."""
    from_mirror: Literal[True] | None = None
    results_only: Literal[True] | None = None
    """The file is a season's results in openfootball's form, and not Understat's data."""
    placeholders_after: date | None = None
    """For such a file that was downloaded, the day after which its scores are not results."""

    @property
    def key(self) -> LeagueSeason:
        return self.league, self.season

    @property
    def believed_to(self) -> date | None:
        """The last day on which a score in a downloaded file of results can be a result."""
        return self.placeholders_after or self.fetched_on

    @property
    def origin(self) -> Literal["source", "mirror", "import"]:
        """Where the data came from. `source` means fetched live, from Understat or openfootball."""
        if self.fetched_at:
            return "source"
        return "mirror" if self.from_mirror else "import"

    def to_json(self) -> bytes:
        return STAMP.dump_json(self, exclude_none=True)


STAMP = TypeAdapter(Stamp)
