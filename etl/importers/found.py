"""What a file turned out to hold, or why it cannot be used."""

from dataclasses import dataclass, field

from etl.archive.envelope import Stamp
from etl.archive.match_tables import MatchTables
from etl.errors import EtlError
from etl.understat.fixtures import Fixture, implied_fixture
from etl.understat.payloads import League, Match
from etl.understat.scope import SIMULATED_LEAGUE, league_slug
from etl.understat.tally import Tally, tally


class RefusedError(EtlError):
    """The file is ours to read, but is wrong or ambiguous."""


class UnrelatedError(EtlError):
    """The file holds nothing of the source's. Skipped in a folder, refused when named."""


@dataclass
class FoundMatch:
    match_id: int
    payload: bytes | None
    """None for a match whose rows are in `Found.tables`."""
    tally: Tally
    implied: Fixture | None
    """With the league left blank."""
    league: str | None = None
    stamp: Stamp | None = None
    """From an archive file, which keeps its own."""

    @staticmethod
    def of(
        match: Match,
        match_id: int,
        payload: bytes | None,
        league: str | None,
        stamp: Stamp | None = None,
    ) -> "FoundMatch":
        implied = implied_fixture(match, "")
        return FoundMatch(match_id, payload, tally(match, match_id), implied, league, stamp)


@dataclass
class FoundList:
    payload: bytes
    parsed: League
    league: str | None = None
    season: int | None = None
    stamp: Stamp | None = None


@dataclass
class FoundResults:
    payload: bytes
    """A season file."""
    league: str | None
    season: int
    stamp: Stamp | None = None


@dataclass
class Found:
    matches: list[FoundMatch] = field(default_factory=list)
    lists: list[FoundList] = field(default_factory=list)
    novelties: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    tables: MatchTables | None = None
    """The rows of the matches that came from a table."""
    left_out: list[str] = field(default_factory=list)
    """A sentence for each match, or part of one, that could not be used."""
    results: list[FoundResults] = field(default_factory=list)


def real_league(text: str) -> str:
    if text == SIMULATED_LEAGUE:
        raise ValueError("this is the demo's simulated league, which never mixes with real data")
    return league_slug(text)
