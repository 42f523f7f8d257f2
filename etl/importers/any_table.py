"""Telling a table of shots from one of fixtures, by its columns' names."""

from etl.importers.fixture_table import fixture_likeness, read_fixtures
from etl.importers.found import Found, UnrelatedError
from etl.importers.shot_columns import shot_likeness
from etl.importers.shot_table import read_shots
from etl.importers.tables import Table

_SHOT_COLUMNS_NEEDED = 5


def likeness(names: list[str]) -> int:
    """0 if this is the header of neither. Higher, the more it is like one of them."""
    shots = shot_likeness(names)
    return shots + 10 if shots >= _SHOT_COLUMNS_NEEDED else fixture_likeness(names)


def read_table(table: Table, season: int | None) -> Found:
    if shot_likeness(table.names) >= _SHOT_COLUMNS_NEEDED:
        return read_shots(table, season)
    if fixture_likeness(table.names):
        return read_fixtures(table)
    raise unrelated(table.names)


def unrelated(names: list[str]) -> UnrelatedError:
    return UnrelatedError(
        f"not a table of Understat's shots or fixtures: it starts with {', '.join(names)!r:.80}"
    )
