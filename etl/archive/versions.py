"""What is known about one archived copy of a list or a match, without reading its file."""

from dataclasses import dataclass

from etl.archive.envelope import Stamp
from etl.understat.fixtures import Fixture, FixtureList, implied_fixture
from etl.understat.payloads import Match
from etl.understat.tally import Tally, tally

JOIN = " + "
"""Between the files of a match that is put together from several."""


@dataclass(frozen=True, slots=True)
class ListVersion:
    file: str
    stamp: Stamp
    fixtures: int
    results: int
    is_whole: bool
    """No fixture had to be left out."""


@dataclass(frozen=True, slots=True)
class MatchVersion:
    file: str
    stamp: Stamp
    match_id: int
    tally: Tally
    implied: Fixture | None
    """The fixture as the match's own rows give it."""

    @property
    def files(self) -> list[str]:
        return self.file.split(JOIN)


Version = ListVersion | MatchVersion


def list_version(file: str, stamp: Stamp, listed: FixtureList) -> ListVersion:
    results = sum(fixture.is_played for fixture in listed.fixtures)
    return ListVersion(file, stamp, len(listed.fixtures), results, listed.is_whole)


def match_version(file: str, stamp: Stamp, match_id: int, match: Match) -> MatchVersion:
    counted, implied = tally(match, match_id), implied_fixture(match, stamp.league)
    return MatchVersion(file, stamp, match_id, counted, implied)
