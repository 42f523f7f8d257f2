"""Reading a file of rulings: the one that we ship, or the user's rulings.csv."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from etl.importers.errors import RefusedError
from etl.importers.formats import cells
from etl.importers.formats.dates import date_parser
from etl.importers.formats.table import Table, as_records, fold
from etl.importers.home_files.csv_file import Columns, read_home_file
from etl.understat.scope import SIMULATED_LEAGUE, league_slug

_KINDS = ("deduction", "awarded", "play_off")
_ALWAYS_NEEDED = ("league", "season", "kind")


class Ruling(NamedTuple):
    league: str
    season: int
    kind: str
    team: str | None = None
    """The club that is punished, or that wins. None for a match that is awarded as a draw."""
    points_deducted: int | None = None
    match_id: int | None = None
    home_goals: int | None = None
    away_goals: int | None = None
    ruled_on: date | None = None
    reason: str | None = None
    home_team: str | None = None
    away_team: str | None = None
    """With `home_team`, another way to name the awarded match."""
    match_date: date | None = None
    """The day of an awarded match, for one that no source lists."""


def read_rulings(file: Path) -> list[tuple[int, Ruling]]:
    """Return each ruling with its line."""
    return read_home_file(file, Ruling._fields, _ALWAYS_NEEDED, _parse) or []


def _parse(table: Table, columns: Columns) -> list[tuple[int, Ruling]]:
    dated = [columns[name] for name in ("ruled_on", "match_date") if name in columns]
    parse_date = date_parser(text for column in dated for text in table.distinct(column))
    parsers: dict[str, Callable[[str], Any]] = {
        "league": lambda text: text if text == SIMULATED_LEAGUE else league_slug(text),
        "season": cells.season,
        "kind": _kind,
        "ruled_on": lambda text: parse_date(text).date(),
        "match_date": lambda text: parse_date(text).date(),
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
        if row.get("points_deducted") and row["kind"] != "deduction":
            raise RefusedError(f"line {line}: points_deducted needs a ruling of its own")
        rulings.append((line, Ruling(**row)))
    return rulings


def _needed_for(row: dict[str, Any]) -> list[str]:
    if row["kind"] == "deduction":
        return [*_ALWAYS_NEEDED, "team", "points_deducted"]
    if row["kind"] == "awarded":
        names_the_match = "away_team" if row.get("home_team") else "match_id"
        return [*_ALWAYS_NEEDED, names_the_match, "home_goals", "away_goals"]
    return [*_ALWAYS_NEEDED, "team"]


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
