"""Points deductions, awarded matches and play-offs: those that we ship, and the user's own."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from etl import understat
from etl.archive.merging import Merged
from etl.errors import EtlError
from etl.importers.errors import RefusedError
from etl.importers.formats import cells
from etl.importers.formats.dates import date_parser
from etl.importers.formats.table import Table, as_records, fold
from etl.importers.home_files.csv_file import Columns, read_home_file
from etl.understat.clubs import club_named, name_key
from etl.understat.fixtures import Fixture
from etl.understat.ids import provisional_match_id
from etl.understat.scope import SIMULATED_LEAGUE, LeagueSeason, label, league_slug

_SHIPPED = Path(understat.__file__).with_name("rulings.csv")
_KINDS = ("deduction", "awarded", "play_off")
_ALWAYS_NEEDED = ("league", "season", "kind", "team")

Row = dict[str, Any]
"""A row of the `rulings` table."""


class Ruling(NamedTuple):
    """A line of a rulings file."""

    league: str
    season: int
    kind: str
    team: str
    """The club that is punished, or that wins the awarded match or the play-off."""
    points_deducted: int | None = None
    match_id: int | None = None
    home_goals: int | None = None
    away_goals: int | None = None
    ruled_on: date | None = None
    reason: str | None = None
    home_team: str | None = None
    away_team: str | None = None
    """With `home_team`, another way to name the awarded match."""

    def as_row(self, team_id: int, match_id: int | None) -> Row:
        row = self._asdict() | {"team_id": team_id, "match_id": match_id}
        del row["home_team"], row["away_team"]
        return row


class _MisfitError(Exception):
    """A ruling names a club or a match that its season does not have."""


def ruling_rows(own_file: Path, merged: Merged) -> list[Row]:
    """Return the rulings on the seasons that are held.

    The user's replaces ours on the same match, or of the same kind, club, season and day.
    """
    seasons = defaultdict(list)
    for match in merged.matches.values():
        seasons[match.fixture.key].append(match.fixture)
    by_subject = _rows_by_subject(_SHIPPED, seasons) | _rows_by_subject(own_file, seasons)
    rows = [row for same_subject in by_subject.values() for row in same_subject]
    for match_id, fixture in merged.awarded.items():
        if match_id not in by_subject and fixture.home_goals != fixture.away_goals:
            rows.append(_row_for_awarded(fixture))
    return rows


def _rows_by_subject(
    file: Path, seasons: dict[LeagueSeason, list[Fixture]]
) -> dict[object, list[Row]]:
    """Group a file's rulings by their match, or else by their kind, club, season and day."""
    by_subject: dict[object, list[Row]] = {}
    for line, ruling in read_home_file(file, Ruling._fields, _ALWAYS_NEEDED, _parse) or []:
        fixtures = seasons.get((ruling.league, ruling.season))
        if not fixtures:
            continue
        try:
            row = _placed(ruling, fixtures)
        except _MisfitError as error:
            if file == _SHIPPED:
                continue  # only a part of that season is held
            raise EtlError(
                f"{file}, line {line}: {error}. Put that right, and run again."
            ) from None
        subject = row["match_id"] or (ruling.kind, row["team_id"], ruling.season, ruling.ruled_on)
        if ruling.kind == "deduction":  # a club can be punished twice on one day
            by_subject.setdefault(subject, []).append(row)
        else:
            by_subject[subject] = [row]
    return by_subject


def _placed(ruling: Ruling, fixtures: list[Fixture]) -> Row:
    """Return the ruling with the ids of its club and match, given its season's fixtures."""
    season = label(ruling.league, ruling.season)
    clubs = {name: team_id for fixture in fixtures for team_id, name in fixture.sides}
    team_id = _team_id(ruling.team, clubs)
    if team_id is None:
        raise _MisfitError(f"no club of {season} is called {ruling.team!r}")
    if ruling.kind != "awarded":
        return ruling.as_row(team_id, ruling.match_id)
    match = _awarded_match(ruling, clubs, fixtures)
    if match is None or team_id not in match.team_ids:
        named = ruling.match_id or f"{ruling.home_team} v {ruling.away_team}"
        raise _MisfitError(f"{ruling.team} have no match {named} in {season}")
    home_lead = (ruling.home_goals or 0) - (ruling.away_goals or 0)
    lead = home_lead if team_id == match.home_team_id else -home_lead
    if lead < 0:
        raise _MisfitError(
            f"the team is the match's winner, but the score has {ruling.team} losing"
        )
    return ruling.as_row(team_id, match.match_id)


def _team_id(name: str, clubs: dict[str, int]) -> int | None:
    """Return the id of the season's club that has this name, or this as one of its other names."""
    for held_name, team_id in clubs.items():
        if name_key(held_name) == name_key(name):
            return team_id
    club = club_named(name)
    return club.team_id if club and club.team_id in clubs.values() else None


def _awarded_match(
    ruling: Ruling, clubs: dict[str, int], fixtures: Iterable[Fixture]
) -> Fixture | None:
    """Find the match by its id, by the provisional id that it once had, or by its clubs."""
    team_ids = _team_id(ruling.home_team or "", clubs), _team_id(ruling.away_team or "", clubs)
    by_clubs = None
    for fixture in fixtures:
        earlier_id = provisional_match_id(*fixture.key, *fixture.team_ids)
        if ruling.match_id in (fixture.match_id, earlier_id):
            return fixture
        if fixture.team_ids == team_ids:
            by_clubs = fixture
    return by_clubs


def _row_for_awarded(fixture: Fixture) -> Row:
    """Return a ruling for a match that a file of results gives as awarded."""
    home, away = fixture.sides
    team_id, team = home if (fixture.home_goals or 0) > (fixture.away_goals or 0) else away
    ruling = Ruling(
        *fixture.key, "awarded", team, home_goals=fixture.home_goals, away_goals=fixture.away_goals
    )
    return ruling.as_row(team_id, fixture.match_id)


def _parse(table: Table, columns: Columns) -> list[tuple[int, Ruling]]:
    """Return each ruling with its line."""
    parse_date = date_parser(table.distinct(columns["ruled_on"]) if "ruled_on" in columns else [])
    parsers: dict[str, Callable[[str], Any]] = {
        "league": lambda text: text if text == SIMULATED_LEAGUE else league_slug(text),
        "season": cells.season,
        "kind": _kind,
        "ruled_on": lambda text: parse_date(text).date(),
        "points_deducted": cells.whole_number,
        "match_id": cells.whole_number,
        "home_goals": _goals,
        "away_goals": _goals,
    }
    values = {
        name: table.convert(column, cells.optional(parsers.get(name, str)), None).to_pylist()
        for name, column in columns.items()
    }
    rulings = []
    for line, row in zip(table.row_numbers, as_records(values), strict=True):
        for name in _needed_for(row):
            if row.get(name) is None:
                raise RefusedError(f"line {line}: this ruling needs a value for {name}")
        rulings.append((line, Ruling(**row)))
    return rulings


def _needed_for(row: dict[str, Any]) -> list[str]:
    if row["kind"] == "deduction":
        return [*_ALWAYS_NEEDED, "points_deducted"]
    if row["kind"] == "awarded":
        names_the_match = "away_team" if row.get("home_team") else "match_id"
        return [*_ALWAYS_NEEDED, names_the_match, "home_goals", "away_goals"]
    return list(_ALWAYS_NEEDED)


def _kind(text: str) -> str:
    for kind in _KINDS:
        if fold(kind) == fold(text):
            return kind
    raise ValueError(f"{text!r} is not one of {', '.join(_KINDS)}")


def _goals(text: str) -> int:
    goals = cells.whole_number(text)
    if goals < 0:
        raise ValueError(f"{text!r} is negative")
    return goals
