"""Telling a table of shots from Understat's fixtures and from results, by its columns' names."""

from etl.importers.fixture_table import fixture_likeness, is_surely_understats, read_fixtures
from etl.importers.found import Found, UnrelatedError
from etl.importers.result_table import read_result_table, result_likeness
from etl.importers.shot_columns import count_shot_columns
from etl.importers.shot_table import read_shots
from etl.importers.tables import Table

_SHOT_COLUMNS_NEEDED = 5


def likeness(names: list[str]) -> int:
    """0 if this is the header of none. Higher, the more it is like one of them."""
    shots = count_shot_columns(names)
    if shots >= _SHOT_COLUMNS_NEEDED:
        return shots + 10
    return max(fixture_likeness(names), result_likeness(names))


def read_table(table: Table, season: int | None) -> Found:
    names = table.names
    if count_shot_columns(names) >= _SHOT_COLUMNS_NEEDED:
        return read_shots(table, season)
    if fixture_likeness(names) and (is_surely_understats(names) or not result_likeness(names)):
        return read_fixtures(table)
    if result_likeness(names):
        return read_result_table(table, season)
    raise unrelated(names)


def unrelated(names: list[str]) -> UnrelatedError:
    return UnrelatedError(
        f"not a table of Understat's shots or fixtures, or of results: it starts with "
        f"{', '.join(names)!r:.80}"
    )
