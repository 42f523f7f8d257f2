"""What is known about one archived copy of a list or a match, without reading its file."""

from dataclasses import dataclass, replace

from etl.archive.envelope import Stamp
from etl.archive.match_tables import MatchTables
from etl.results.season_file import Result
from etl.understat.fixtures import Fixture, FixtureList, implied_fixture
from etl.understat.payloads import Match, as_match
from etl.understat.placement import league_of, season_of_all
from etl.understat.scope import SIMULATED_LEAGUE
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

    @property
    def has_match_row(self) -> bool:
        """Whether the version came with the match's listed xG, and is not only a set of shots."""
        return self.implied is not None and None not in self.implied.xg

    @property
    def is_only_a_match_row(self) -> bool:
        """Whether its match row tells of shots, and the version has none of them."""
        if self.implied is None or self.stamp.origin == "source":
            return False
        return not self.tally.id_runs and not self.implied.is_placeholder


@dataclass(frozen=True, slots=True)
class ResultsVersion:
    file: str
    stamp: Stamp
    fixtures: int
    results: int

    @property
    def source(self) -> str:
        return "openfootball" if self.stamp.fetched_at else "import"


Version = ListVersion | MatchVersion | ResultsVersion


def results_version(file: str, stamp: Stamp, rows: list[Result]) -> ResultsVersion:
    return ResultsVersion(file, stamp, len(rows), sum(row.score is not None for row in rows))


def list_version(file: str, stamp: Stamp, listed: FixtureList) -> ListVersion:
    """An imported list goes where its clubs and dates say, whatever it was filed under."""
    if not stamp.fetched_at and (fixtures := listed.fixtures):
        season = season_of_all([fixture.source_time for fixture in fixtures])
        stamp = replace(_placed(stamp, fixtures), season=season)
    results = sum(fixture.is_played for fixture in listed.fixtures)
    return ListVersion(file, stamp, len(listed.fixtures), results, listed.is_whole)


def match_version(file: str, stamp: Stamp, match_id: int, match: Match) -> MatchVersion:
    counted, implied = tally(match, match_id), implied_fixture(match, stamp.league)
    if implied and (placed := _placed(stamp, [implied])) is not stamp:
        stamp, implied = placed, implied._replace(league=placed.league)
    return MatchVersion(file, stamp, match_id, counted, implied)


def table_versions(file: str, stamp: Stamp, tables: MatchTables) -> list[MatchVersion]:
    """Describe each match in one of the archive's Parquet files."""
    if not len(tables.match_rows):
        return [match_version(file, stamp, match_id, match) for match_id, match in tables.matches()]
    tallies = {match_id: tally(match, match_id) for match_id, match in tables.matches()}
    return [
        MatchVersion(file, stamp, fixture.match_id, counted, fixture)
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


def _placed(stamp: Stamp, fixtures: list[Fixture]) -> Stamp:
    """0.1.0 could file a match under any league."""
    league = league_of(club for fixture in fixtures for club in fixture.clubs) or stamp.league
    return stamp if stamp.league in (league, SIMULATED_LEAGUE) else replace(stamp, league=league)
