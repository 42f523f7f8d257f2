"""Telling a table of shots, of Understat's fixtures or of results by its columns' names."""

from etl.importers.contents import Contents
from etl.importers.errors import UnrelatedError
from etl.importers.formats.table import Table
from etl.importers.layouts.fixture_table import (
    count_fixture_columns,
    is_surely_understats,
    read_fixtures,
)
from etl.importers.layouts.result_columns import count_result_columns
from etl.importers.layouts.result_table import read_result_table
from etl.importers.layouts.shot_columns import count_shot_columns
from etl.importers.layouts.shot_table import read_shots

_FEWEST_SHOT_COLUMNS = 5
_MORE_THAN_ANY_OTHER_KIND = 10


def header_score(names: list[str]) -> int:
    """Say how like the header of one of the three kinds these names are. 0 is not at all."""
    shot_columns = count_shot_columns(names)
    if shot_columns >= _FEWEST_SHOT_COLUMNS:
        return shot_columns + _MORE_THAN_ANY_OTHER_KIND
    return max(count_fixture_columns(names), count_result_columns(names))


def read_table(table: Table, season: int | None) -> Contents:
    """Read a table of any of the three kinds. `season` is the user's --season."""
    names = table.names
    if count_shot_columns(names) >= _FEWEST_SHOT_COLUMNS:
        return read_shots(table, season)
    could_be_results = count_result_columns(names) > 0
    if count_fixture_columns(names) and (is_surely_understats(names) or not could_be_results):
        return read_fixtures(table)
    if could_be_results:
        return read_result_table(table, season)
    raise unrelated_table(names)


def read_tables_of_one_file(tables: list[Table], season: int | None) -> list[Contents]:
    """Read a workbook's sheets, or the like. One that is unrelated is skipped, unless all are."""
    found, unrelated = [], []
    for table in tables:
        try:
            found.append(read_table(table, season))
        except UnrelatedError as error:
            unrelated.append(error)
    if unrelated and not found:
        raise unrelated[0]
    for cause in unrelated:
        found[0].notes.append(f"one of its tables is skipped: {cause}")
    return found


def unrelated_table(names: list[str]) -> UnrelatedError:
    return UnrelatedError(
        f"not a table of Understat's shots or fixtures, or of results: it starts with "
        f"{', '.join(names)!r:.80}"
    )
