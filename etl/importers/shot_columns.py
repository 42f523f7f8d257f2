"""Finding a shot table's columns by name, and reading each as the source's field."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Annotated, Any, get_args, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import FailFast, TypeAdapter, ValidationError

from etl.archive.shot_files import SCHEMA
from etl.importers import cells
from etl.importers.dates import date_reader
from etl.importers.found import RefusedError, real_league
from etl.importers.tables import MISSING, Table, fold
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
_FLAGS = {"0", "1", "00", "10", "true", "false", "yes", "no", ""}
_RULES = get_type_hints(Shot, include_extras=True)
_SPELLINGS = {
    field: {fold(word): word for word in words}
    for field, words in (USUAL_VALUES | {"result": frozenset(get_args(_RULES["result"]))}).items()
} | {"h_a": {"h": "h", "a": "a", "home": "h", "away": "a"}}


def is_year(name: str) -> bool:
    return fold(name) == "year"


def shot_likeness(names: Iterable[str]) -> int:
    """How many of these columns only a table of shots would have."""
    fields = {_FIELD_BY_NAME.get(fold(name), "id") for name in names}
    return len(fields - {"id", "match_id", "league", *MATCH_FIELDS})


class ShotColumns:
    def __init__(self, table: Table) -> None:
        self.table = replace(table, columns=list(table.columns))
        self.oddities: set[str] = set()
        candidates = defaultdict(list)
        for place, name in enumerate(table.names):
            if field := _FIELD_BY_NAME.get(fold(name)):
                candidates[field].append(place)
        # These are other things, such as the calendar year, where the usual name is there too.
        for found in candidates.values():
            found[:] = [p for p in found if fold(table.names[p]) not in ("assist", "year")] or found
        self.places = {field: self._as_one(field, found) for field, found in candidates.items()}

    def _as_one(self, field: str, places: list[int]) -> int:
        """Columns for the same field are joined, if they only fill each other's gaps."""
        table = self.table
        if len(places) > 1:
            places = [place for place in places if not self._is_row_number(place)] or places
            parts = [table.convert(place, cells.optional(str), pa.string()) for place in places]
            joined = pc.coalesce(*parts)
            if any(pc.any(pc.not_equal(part, joined)).as_py() for part in parts):
                names = " and ".join(repr(table.names[place]) for place in places)
                raise RefusedError(f"the columns {names} differ, and either could be {field}")
            table.columns[places[0]] = joined
        return places[0]

    def _is_row_number(self, place: int) -> bool:
        values, count = self.table.distinct(place), len(self.table.places)
        return len(values) == count and any(
            values == [*map(str, range(start, start + count))] for start in (0, 1)
        )

    def refusal(self, row: int, field: str, cause: str) -> RefusedError:
        return self.table.refusal(row, self.places[field], cause)

    def read(self, field: str) -> pa.Array:
        """The field's values, typed, and held to the same rules as the source's own."""
        if field == "league":
            return self.table.convert(self.places[field], cells.optional(real_league), pa.string())
        kind = SCHEMA.field(field).type
        values = self._typed(field, pa.int64() if pa.types.is_integer(kind) else kind)
        if field in ("X", "Y"):
            values = self._onto_the_pitch(field, values)
        # A number's rule is a range, so the two ends speak for the rest.
        is_number = pa.types.is_integer(kind) or pa.types.is_floating(kind)
        ends = [*pc.min_max(values).as_py().values()] if is_number else None
        try:
            _rule(field).validate_python(ends or values.unique().to_pylist())
        except ValidationError:
            raise self._first_broken(field, values) from None
        return values.cast(kind)

    def _onto_the_pitch(self, field: str, values: pa.Array) -> pa.Array:
        """A few positions just over a line are moved onto it. Many are a sign of another scale."""
        numbers = values.to_numpy()
        beyond = np.abs(numbers - numbers.clip(0, 1))
        if not (
            0 < beyond.max() <= OFF_PITCH and (odd := (beyond > 0).sum()) <= 1 + len(beyond) / 100
        ):
            return values
        self.oddities.add(f"{odd} of the {field} values just off the pitch, read as on its line")
        return pa.array(numbers.clip(0, 1))

    def _first_broken(self, field: str, values: pa.Array) -> RefusedError:
        try:
            _rule(field).validate_python(values.to_pylist())
        except ValidationError as error:
            problem = error.errors()[0]
        cause = f"{problem['msg']} (found {problem['input']!r:.80})"
        if field in ("X", "Y", "xG"):
            cause = f"{problem['input']:g} is not a fraction from 0 to 1"
            cause += "" if field == "xG" else " of the pitch. The coordinates look rescaled"
        return self.refusal(int(problem["loc"][0]), field, cause)

    def _typed(self, field: str, kind: pa.DataType) -> pa.Array:
        place = self.places[field]
        if kind in (pa.int64(), pa.float64()) and field != "season":
            # Most columns need no tidying, and Arrow reads those many times faster.
            with suppress(pa.ArrowException):
                numbers = self.table.columns[place].cast(kind)
                if not numbers.null_count and pc.all(pc.is_finite(numbers)).as_py():
                    return numbers
        return self.table.convert(place, self._reader(field, kind), kind)

    def _reader(self, field: str, kind: pa.DataType) -> Callable[[str], Any]:
        if kind == pa.int64():
            # X is always a fraction, so it shows which mark this file uses for decimals.
            first = self.table.columns[self.places["X"]][:1000].to_pylist()
            decimal = "," if "," in "".join(map(str, first)) else "."
            return partial(
                cells.season if field == "season" else cells.whole_number, decimal=decimal
            )
        if kind == pa.float64():
            return cells.number
        if field == "date":
            return date_reader(self.table.distinct(self.places[field]))
        if field == "player_assisted":
            if (names := {*map(fold, self.table.distinct(self.places[field]))}) <= _FLAGS and any(
                names
            ):
                raise self.refusal(0, field, "it holds flags, and not the assisters' names")
            return cells.optional(str)
        return partial(_as_spelled, field) if field in _SPELLINGS else str


@cache
def _rule(field: str) -> TypeAdapter[Any]:
    rule: Any = Annotated[list[_RULES[field]], FailFast()]  # type: ignore[valid-type]
    return TypeAdapter(rule)


def _as_spelled(field: str, text: str) -> str:
    if field == "lastAction" and text in MISSING:
        return "None"  # pandas reads the source's `None` as a missing value, and saves a blank
    if text in MISSING and field in USUAL_VALUES:
        return "Unknown"
    return _SPELLINGS[field].get(fold(text), text)
