"""Finding a shot table's columns by name, and reading each as the source's field."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, get_args, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from etl.archive.match_tables import SHOT_SCHEMA
from etl.importers.contents import real_league
from etl.importers.errors import RefusedError
from etl.importers.formats import cells
from etl.importers.formats.dates import date_parser
from etl.importers.formats.field_reader import FieldReader
from etl.importers.formats.table import MISSING, Table, fold
from etl.understat.mending import OFF_PITCH
from etl.understat.payloads import MATCH_FIELDS, SHOT_FIELDS, USUAL_VALUES, Shot

_FIELD_BY_NAME = {fold(field): field for field in (*SHOT_FIELDS, "league")} | {
    "shotid": "id",
    "assist": "player_assisted",
    "year": "season",
    "locationx": "X",
    "locationy": "Y",
    "homeaway": "h_a",
    "hometeam": "h_team",
    "awayteam": "a_team",
    "homegoals": "h_goals",
    "awaygoals": "a_goals",
}
_VAGUE_NAMES = ("assist", "year")
"""Beside a field's usual name these are other things, such as a flag or the calendar year."""
_FLAGS = {"0", "1", "00", "10", "true", "false", "yes", "no"}
_RULES = get_type_hints(Shot, include_extras=True)
_WORDS = USUAL_VALUES | {"result": frozenset(get_args(_RULES["result"]))}
_SPELLINGS = {field: {fold(word): word for word in words} for field, words in _WORDS.items()}
_SPELLINGS["h_a"] = {"h": "h", "a": "a", "home": "h", "away": "a"}


def count_shot_columns(names: Iterable[str]) -> int:
    """Count the columns among these that only a table of shots would have."""
    fields = {_FIELD_BY_NAME[name] for name in map(fold, names) if name in _FIELD_BY_NAME}
    return len(fields - {"id", "match_id", "league", *MATCH_FIELDS})


class ShotColumns(FieldReader):
    """Reads a table's columns as the fields of Understat's shots."""

    def __init__(self, table: Table) -> None:
        table = replace(table, columns=list(table.columns))
        columns = {}
        for field, candidates in _candidate_columns(table).items():
            columns[field] = candidates[0]
            if len(candidates) > 1:
                table.columns[candidates[0]] = _joined(table, field, candidates)
        super().__init__(table, columns)
        self.oddities: set[str] = set()

    @property
    def has_season(self) -> bool:
        """Whether the season can be read from a column. One called year may be the calendar's."""
        return "season" in self.columns and fold(self.table.names[self.columns["season"]]) != "year"

    def read(self, field: str) -> pa.Array:
        """Return the field's values, typed, and held to the same rules as the source's own."""
        if field == "league":
            return self.texts(field, cells.optional(real_league), pa.string())
        kind = SHOT_SCHEMA.field(field).type
        if pa.types.is_floating(kind):
            return self._fractions(field)
        if field == "season":
            values = self.texts(field, partial(cells.season, decimal=self._decimal()), pa.int64())
        elif pa.types.is_integer(kind):
            whole_number = partial(cells.whole_number, decimal=self._decimal())
            values = self.numbers(field, whole_number, pa.int64())
        else:
            values = self.texts(field, self._text_parser(field), kind)
        return self.checked(field, values, _RULES[field]).cast(kind)

    def _decimal(self) -> str:
        """Return the file's decimal mark. X is always a fraction, so it shows the mark."""
        first_values = self.table.columns[self.columns["X"]][:1000].to_pylist()
        return cells.decimal_mark(map(str, first_values))

    def _fractions(self, field: str) -> pa.Array:
        values = self.numbers(field, cells.number, pa.float64())
        cause = "is not a fraction from 0 to 1"
        if field in ("X", "Y"):
            values = self._onto_the_pitch(field, values)
            cause += " of the pitch. The coordinates look rescaled"
        return self.checked(field, values, _RULES[field], lambda value: f"{value:g} {cause}")

    def _onto_the_pitch(self, field: str, values: pa.Array) -> pa.Array:
        """Move a few positions just over a line onto it. Many are a sign of another scale."""
        numbers = values.to_numpy(zero_copy_only=False)
        beyond = np.abs(numbers - numbers.clip(0, 1))
        is_just_over = (beyond > 0) & (beyond <= OFF_PITCH)
        if not 0 < is_just_over.sum() <= 1 + len(numbers) / 100:
            return values
        self.oddities.add(
            f"{is_just_over.sum()} of the {field} values just off the pitch, read as on its line"
        )
        return pa.array(np.where(is_just_over, numbers.clip(0, 1), numbers), from_pandas=True)

    def _text_parser(self, field: str) -> Callable[[str], Any]:
        if field == "date":
            return date_parser(self.table.distinct(self.columns[field]))
        if field == "player_assisted":
            names = set(map(fold, self.table.distinct(self.columns[field]))) - {""}
            if names and names <= _FLAGS:
                raise self.refusal(0, field, "it holds flags, and not the assisters' names")
            return cells.optional(str)
        if field in _SPELLINGS:
            return partial(as_the_source_spells, field)
        return str


def as_the_source_spells(field: str, text: str) -> str:
    """Return the source's own spelling of a category, such as `OpenPlay` for `open play`."""
    if field == "lastAction" and text in MISSING:
        return "None"  # pandas reads the source's `None` as a missing value, and saves a blank
    if text in MISSING and field in USUAL_VALUES:
        return "Unknown"
    return _SPELLINGS[field].get(fold(text), text)


def _candidate_columns(table: Table) -> dict[str, list[int]]:
    """Return the indexes of the columns that could be each field."""
    candidates = defaultdict(list)
    for column, name in enumerate(table.names):
        if field := _FIELD_BY_NAME.get(fold(name)):
            candidates[field].append(column)
    for field, columns in candidates.items():
        if len(columns) > 1:
            columns = [c for c in columns if fold(table.names[c]) not in _VAGUE_NAMES] or columns
            candidates[field] = [c for c in columns if not _is_row_number(table, c)] or columns
    return candidates


def _is_row_number(table: Table, column: int) -> bool:
    """Whether the column is an index, which counts the rows from 0 or from 1."""
    values, count = table.distinct(column), table.row_count
    if len(values) != count:
        return False
    return any(values == list(map(str, range(start, start + count))) for start in (0, 1))


def _joined(table: Table, field: str, columns: list[int]) -> pa.Array:
    """Join several columns for one field. They may only fill each other's gaps."""
    parts = [table.convert(column, cells.optional(str), pa.string()) for column in columns]
    joined = pc.coalesce(*parts)
    if any(pc.any(pc.not_equal(part, joined)).as_py() for part in parts):
        names = " and ".join(repr(table.names[column]) for column in columns)
        raise RefusedError(f"the columns {names} differ, and either could be {field}")
    return joined
