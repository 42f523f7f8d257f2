"""Points deductions, awarded matches and play-offs: those that we ship, and the user's own."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from etl import understat
from etl.errors import EtlError
from etl.importers import cells, files, tables
from etl.importers.dates import date_reader
from etl.importers.found import RefusedError
from etl.understat.clubs import club_named, name_key
from etl.understat.fixtures import Fixture
from etl.understat.scope import SIMULATED_LEAGUE, label, league_slug

_SHIPPED = Path(understat.__file__).with_name("rulings.csv")
_NEEDED_FOR = {
    "deduction": ("points_deducted",),
    "awarded": ("match_id", "home_goals", "away_goals"),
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
            if fault := _fault(ruling, team_id, by_id.get(ruling.match_id or -1)):
                if file == own_file:
                    raise EtlError(f"{file}, line {line}: {fault}. Put that right, and run again.")
                continue  # only a part of that season is held
            key = ruling.match_id or (ruling.kind, team_id, ruling.season, ruling.ruled_on)
            row = ruling._asdict() | {"team_id": team_id}
            found[key] = [*found.get(key, []), row] if ruling.kind == "deduction" else [row]
        rows |= found
    return [row for same in rows.values() for row in same]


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
        return f"{ruling.team} have no match {ruling.match_id} in {season}"
    lead = (ruling.home_goals or 0) - (ruling.away_goals or 0)
    is_loser = lead < 0 if team_id == match.home_team_id else lead > 0
    return (
        f"the team is the match's winner, but the score has {ruling.team} losing"
        if is_loser
        else None
    )


def _read(file: Path) -> list[tuple[int, Ruling]]:
    """Each with its line."""
    try:
        content = files.read_whole(file)
        if not (text := files.decode(content)).strip():
            return []
        header = tables.find_header(text, lambda names: len(_places(names)))
        if missing := [name for name in _ALWAYS_NEEDED if name not in _places(header.names)]:
            raise RefusedError(f"there is no column for {', '.join(missing)}")
        return _rulings(tables.from_text(content, header))
    except RefusedError as error:
        raise EtlError(f"{file}: {error}. Put that right, and run again.") from None


def _places(names: list[str]) -> dict[str, int]:
    folded = [*map(tables.fold, names)]
    return {f: folded.index(tables.fold(f)) for f in Ruling._fields if tables.fold(f) in folded}


def _rulings(table: tables.Table) -> list[tuple[int, Ruling]]:
    places = _places(table.names)
    whole = partial(cells.whole_number, decimal=".")
    day = date_reader(table.distinct(places["ruled_on"]) if "ruled_on" in places else ())
    readers: dict[str, Callable[[str], Any]] = {
        "league": lambda text: text if text == SIMULATED_LEAGUE else league_slug(text),
        "season": partial(cells.season, decimal="."),
        "kind": _kind,
        "ruled_on": lambda text: day(text).date(),
        "points_deducted": whole,
    }
    readers |= dict.fromkeys(("match_id", "home_goals", "away_goals"), partial(_count, whole))
    columns = {
        name: table.convert(place, cells.optional(readers.get(name, str)), None).to_pylist()
        for name, place in places.items()
    }
    rulings = []
    for row, line in enumerate(table.places):
        values = {name: column[row] for name, column in columns.items()}
        for name in (*_ALWAYS_NEEDED, *_NEEDED_FOR.get(values["kind"], ())):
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
