"""What is known about each archived version of a list, a match or results, without its file."""

from dataclasses import dataclass, replace
from datetime import datetime

from etl.archive.match_tables import MatchTables
from etl.archive.stamp import Stamp
from etl.results.season_file import ResultList
from etl.understat.fixtures import Fixture, FixtureList, implied_fixture
from etl.understat.payloads import Match, as_match
from etl.understat.placement import league_of, season_of_all
from etl.understat.scope import SIMULATED_LEAGUE
from etl.understat.tally import Tally, tally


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
    files: tuple[str, ...]
    """Usually one. A match that is joined from parts has several, the deciding one last."""
    stamp: Stamp
    match_id: int
    tally: Tally
    implied: Fixture | None
    """The fixture as the version itself gives it. None if it has neither shots nor a match row."""

    @property
    def file(self) -> str:
        return self.files[-1]

    @property
    def has_listed_xg(self) -> bool:
        """Whether the version came with a match row: the score and xG that Understat lists."""
        return self.implied is not None and None not in self.implied.xg

    @property
    def is_only_a_match_row(self) -> bool:
        """Whether its match row tells of shots, and the version has none of them."""
        if self.implied is None or self.stamp.origin == "source":
            return False
        return not self.tally.has_shots and not self.implied.is_placeholder


@dataclass(frozen=True, slots=True)
class ResultsVersion:
    file: str
    stamp: Stamp
    fixtures: int
    results: int
    clubs: frozenset[str]

    @property
    def source(self) -> str:
        return "openfootball" if self.stamp.fetched_at else "import"


Version = ListVersion | MatchVersion | ResultsVersion


def fetch_time(version: Version) -> datetime:
    """Return when the version was fetched. Any other counts as earlier than every fetched one."""
    return version.stamp.fetched_at or datetime.min


def results_version(file: str, stamp: Stamp, results: ResultList) -> ResultsVersion:
    scores = sum(row.score is not None for row in results.rows)
    clubs = frozenset(club for row in results.rows for club in row.clubs)
    return ResultsVersion(file, stamp, len(results.rows), scores, clubs)


def list_version(file: str, stamp: Stamp, listed: FixtureList) -> ListVersion:
    """Describe a fixture list. An imported one belongs where its clubs and dates say."""
    fixtures = listed.fixtures
    if fixtures and not stamp.fetched_at:
        season = season_of_all([fixture.source_time for fixture in fixtures])
        stamp = replace(stamp, league=_league_by_clubs(stamp, fixtures), season=season)
    results = sum(fixture.is_played for fixture in fixtures)
    return ListVersion(file, stamp, len(fixtures), results, listed.is_whole)


def match_version(
    files: tuple[str, ...], stamp: Stamp, match_id: int, match: Match
) -> MatchVersion:
    """Describe a match. It belongs to its clubs' league, whatever it was filed under."""
    implied = implied_fixture(match, stamp.league)
    if implied and (league := _league_by_clubs(stamp, [implied])) != stamp.league:
        stamp, implied = replace(stamp, league=league), implied._replace(league=league)
    return MatchVersion(files, stamp, match_id, tally(match, match_id), implied)


def _league_by_clubs(stamp: Stamp, fixtures: list[Fixture]) -> str:
    """Return the league of the fixtures' clubs if Shotbase knows them, or else the stamp's."""
    if stamp.league == SIMULATED_LEAGUE:
        return stamp.league
    return league_of(club for fixture in fixtures for club in fixture.clubs) or stamp.league


def table_versions(file: str, stamp: Stamp, tables: MatchTables) -> list[MatchVersion]:
    """Describe each match in one of the archive's Parquet files."""
    if not len(tables.match_rows):
        return [match_version((file,), stamp, *numbered) for numbered in tables.matches()]
    tallies = {match_id: tally(match, match_id) for match_id, match in tables.matches()}
    return [
        MatchVersion((file,), stamp, fixture.match_id, counted, fixture)
        for fixture, counted in rows_with_tallies(tables, tallies)
    ]


def rows_with_tallies(
    tables: MatchTables, shot_tallies: dict[int, Tally]
) -> list[tuple[Fixture, Tally]]:
    """Pair each match row with the tally of its shots, noting whether it has a line-up too."""
    with_line_up = set(tables.line_ups["match_id"].unique().to_pylist())
    pairs = []
    for match_id, fixture in tables.fixtures().items():
        counted = shot_tallies.get(match_id) or tally(as_match([]), match_id)
        pairs.append((fixture, replace(counted, has_line_up=match_id in with_line_up)))
    return pairs
