"""The matches, fixture lists and results that were found in a file, before they are archived."""

from dataclasses import dataclass, field

from etl.archive.match_tables import MatchTables
from etl.archive.stamp import Stamp
from etl.understat.fixtures import Fixture, implied_fixture
from etl.understat.payloads import League, Match
from etl.understat.scope import SIMULATED_LEAGUE, league_slug
from etl.understat.tally import Tally, tally


@dataclass
class FoundMatch:
    match_id: int
    payload: bytes | None
    """The match's JSON. None if its rows are in `Contents.tables`."""
    tally: Tally
    implied: Fixture | None
    """The fixture as the match itself gives it. Its league may still be blank."""
    league: str | None = None
    """The league, if the file states it."""
    stamp: Stamp | None = None
    """The stamp that it had in another home's archive, if it comes from one."""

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
    """One of Understat's fixture lists, with the league and season if the file states them."""

    payload: bytes
    parsed: League
    league: str | None = None
    season: int | None = None
    stamp: Stamp | None = None


@dataclass
class FoundResults:
    """One league-season's results, as JSON in openfootball's form."""

    payload: bytes
    league: str | None
    season: int
    stamp: Stamp | None = None


@dataclass
class Contents:
    matches: list[FoundMatch] = field(default_factory=list)
    lists: list[FoundList] = field(default_factory=list)
    results: list[FoundResults] = field(default_factory=list)
    tables: MatchTables | None = None
    """The rows of the matches that came from a table."""
    oddities: set[str] = field(default_factory=set)
    """What can be loaded, but is not as the source has always sent it."""
    notes: list[str] = field(default_factory=list)
    """Remarks on how the file was read, such as that a row of totals was skipped."""
    left_out: list[str] = field(default_factory=list)
    """A sentence for each match, or part of one, that could not be used."""


def real_league(text: str) -> str:
    """Return the league that a file names, unless it is the simulated one."""
    if text == SIMULATED_LEAGUE:
        raise ValueError("this is the demo's simulated league, which never mixes with real data")
    return league_slug(text)
