"""Points deductions, awarded matches and play-offs: those that we ship, and the user's own."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from etl import understat
from etl.errors import EtlError
from etl.importers import cells, tables
from etl.importers.dates import date_reader
from etl.importers.found import RefusedError
from etl.importers.home_files import read_home_file
from etl.results.ids import result_id
from etl.understat.clubs import club_named, name_key
from etl.understat.fixtures import Fixture
from etl.understat.scope import SIMULATED_LEAGUE, label, league_slug

_SHIPPED = Path(understat.__file__).with_name("rulings.csv")
_NEEDED_FOR = {
    "deduction": ("points_deducted",),
    "awarded": ("home_goals", "away_goals"),
    "play_off": (),
}
_ALWAYS_NEEDED = ("league", "season", "kind", "team")


class Ruling(NamedTuple):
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


def ruling_rows(own_file: Path, fixtures: list[Fixture]) -> list[dict[str, Any]]:
    """The rulings on the seasons that are held, each with its club's id.

    The user's replaces ours on the same match, or of the same kind, club, season and day.
    """
    clubs: dict[tuple[str, int], dict[str, int | None]] = {}
    for f in fixtures:
        ids = {f.home_team: f.home_team_id, f.away_team: f.away_team_id}
        clubs.setdefault((f.league, f.season), {}).update(ids)
    by_id = {fixture.match_id: fixture for fixture in fixtures}
    rows: dict[object, list[dict[str, Any]]] = {}
    for file in [_SHIPPED, *[own_file] * own_file.exists()]:
        found: dict[object, list[dict[str, Any]]] = {}
        for line, ruling in _read(file):
            if not (held := clubs.get((ruling.league, ruling.season))):
                continue
            team_id = _team_id(ruling.team, held)
            match = by_id.get(ruling.match_id or 0) or _by_clubs(ruling, held, fixtures)
            if fault := _fault(ruling, team_id, match):
                if file == own_file:
                    raise EtlError(f"{file}, line {line}: {fault}. Put that right, and run again.")
                continue  # only a part of that season is held
            match_id = match.match_id if match else ruling.match_id
            key = match_id or (ruling.kind, team_id, ruling.season, ruling.ruled_on)
            row = ruling._asdict() | {"team_id": team_id, "match_id": match_id}
            del row["home_team"], row["away_team"]
            found[key] = [*found.get(key, []), row] if ruling.kind == "deduction" else [row]
        rows |= found
    return [row for same in rows.values() for row in same]


def _by_clubs(
    ruling: Ruling, held: dict[str, int | None], fixtures: list[Fixture]
) -> Fixture | None:
    """The awarded match, by its clubs or by the id that it had before Understat gave one."""
    if ruling.kind != "awarded":
        return None
    ids = tuple(_team_id(name or "", held) for name in (ruling.home_team, ruling.away_team))
    season = (f for f in fixtures if (f.league, f.season) == (ruling.league, ruling.season))
    fits = (
        f
        for f in season
        if ids == (f.home_team_id, f.away_team_id) or ruling.match_id == result_id(f)
    )
    return next(fits, None)


def _team_id(name: str, held: dict[str, int | None]) -> int | None:
    named = (team_id for team, team_id in held.items() if name_key(team) == name_key(name))
    club = club_named(name)
    return next(named, club.team_id if club and club.team_id in held.values() else None)


def _fault(ruling: Ruling, team_id: int | None, match: Fixture | None) -> str | None:
    season = label(ruling.league, ruling.season)
    if team_id is None:
        return f"no club of {season} is called {ruling.team!r}"
    if ruling.kind != "awarded":
        return None
    if (
        not match
        or match.season != ruling.season
        or team_id not in (match.home_team_id, match.away_team_id)
    ):
        named = ruling.match_id or f"{ruling.home_team} v {ruling.away_team}"
        return f"{ruling.team} have no match {named} in {season}"
    lead = (ruling.home_goals or 0) - (ruling.away_goals or 0)
    is_loser = lead < 0 if team_id == match.home_team_id else lead > 0
    return (
        f"the team is the match's winner, but the score has {ruling.team} losing"
        if is_loser
        else None
    )


def _read(file: Path) -> list[tuple[int, Ruling]]:
    """Each with its line."""
    return read_home_file(file, Ruling._fields, _ALWAYS_NEEDED, _rulings) or []


def _rulings(table: tables.Table, places: dict[str, int]) -> list[tuple[int, Ruling]]:
    whole = partial(cells.whole_number, decimal=".")
    day = date_reader(table.distinct(places["ruled_on"]) if "ruled_on" in places else ())
    readers: dict[str, Callable[[str], Any]] = {
        "league": lambda text: text if text == SIMULATED_LEAGUE else league_slug(text),
        "season": partial(cells.season, decimal="."),
        "kind": _kind,
        "ruled_on": lambda text: day(text).date(),
        "points_deducted": whole,
        "match_id": whole,
    }
    readers |= dict.fromkeys(("home_goals", "away_goals"), partial(_count, whole))
    columns = {
        name: table.convert(place, cells.optional(readers.get(name, str)), None).to_pylist()
        for name, place in places.items()
    }
    rulings = []
    for row, line in enumerate(table.places):
        values = {name: column[row] for name, column in columns.items()}
        needed = [*_ALWAYS_NEEDED, *_NEEDED_FOR.get(values["kind"], ())]
        if values["kind"] == "awarded":
            needed[4:4] = ["away_team"] if values.get("home_team") else ["match_id"]
        for name in needed:
            if values.get(name) is None:
                raise RefusedError(f"line {line}: this ruling needs a value for {name}")
        rulings.append((line, Ruling(**values)))
    return rulings


def _kind(text: str) -> str:
    if not (kind := next((k for k in _NEEDED_FOR if tables.fold(k) == tables.fold(text)), None)):
        raise ValueError(f"{text!r} is not one of {', '.join(_NEEDED_FOR)}")
    return kind


def _count(whole: Callable[[str], int], text: str) -> int:
    if (value := whole(text)) < 0:
        raise ValueError(f"{text!r} is negative")
    return value
