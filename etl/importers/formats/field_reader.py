"""Reading a table's columns as typed fields, and collecting the rows that break a field's rule."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import TypeAdapter, ValidationError

from etl.importers.errors import RefusedError
from etl.importers.formats.table import Table, as_text, fold

MOST_ODD_ROWS = 5000
"""A table with more odd rows than this is in some other format, and is refused at once."""


def find_columns(
    table: Table, fields: Iterable[str], optional: Collection[str], other_names: dict[str, str]
) -> dict[str, int]:
    """Return the index of each field's column. Refuse a table that lacks one that is needed."""
    names = list(map(fold, table.names))
    columns, missing = {}, []
    for field in fields:
        present = [name for name in (other_names.get(field, field), field) if fold(name) in names]
        if present and names.count(fold(present[0])) > 1:
            raise RefusedError(f"two columns are called {present[0]}")
        if present:
            columns[field] = names.index(fold(present[0]))
        elif field not in optional:
            missing.append(other_names.get(field, field))
    if missing:
        raise RefusedError(f"the table has no column for {', '.join(missing)}")
    return columns


class FieldReader:
    """Reads one table. A value that cannot be used becomes null, and its row is noted as odd."""

    def __init__(self, table: Table, columns: dict[str, int]) -> None:
        """`columns` gives the index of each field's column in the table."""
        self.table = table
        self.columns = columns
        self.odd_rows: dict[int, str] = {}
        """For each odd row's index, the place and cause of the first fault that was found in it."""

    def refusal(self, row: int, field: str, cause: str) -> RefusedError:
        return self.table.refusal(row, self.columns[field], cause)

    def note_odd(self, rows: Iterable[int], field: str, cause: str) -> None:
        for row in map(int, rows):
            self.odd_rows.setdefault(row, str(self.refusal(row, field, cause)))
            if len(self.odd_rows) > MOST_ODD_ROWS:
                raise RefusedError(next(iter(self.odd_rows.values())))

    def texts(self, field: str, parse: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
        """Parse each distinct value of the field once. A ValueError makes its rows odd."""
        coded = self.table.columns[self.columns[field]].dictionary_encode(null_encoding="encode")
        parsed = []
        for code, value in enumerate(coded.dictionary.to_pylist()):
            try:
                parsed.append(parse(as_text(value)))
            except ValueError as error:
                parsed.append(None)
                self.note_odd(np.flatnonzero(coded.indices.to_numpy() == code), field, str(error))
        return pa.array(parsed, kind).take(coded.indices)

    def numbers(self, field: str, parse: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
        """Do what `texts` does, but let Arrow read a column that needs no tidying, for speed."""
        with suppress(pa.ArrowException):
            numbers = self.table.columns[self.columns[field]].cast(kind)
            if not numbers.null_count and pc.all(pc.is_finite(numbers)).as_py():
                return numbers
        return self.texts(field, parse, kind)

    def checked(
        self, field: str, values: pa.Array, rule: Any, explain: Callable[[Any], str] | None = None
    ) -> pa.Array:
        """Return the values with a null for each that breaks `rule`, which is a pydantic type.

        `explain` words the cause for such a value, where pydantic's own words will not do.
        """
        if not _may_break(values, rule):
            return values
        distinct = values.drop_null().unique().to_pylist()
        for value in distinct:
            try:
                _validator(rule).validate_python(value)
            except ValidationError as error:
                cause = f"{error.errors()[0]['msg']} (found {value!r:.80})"
                is_broken = pc.equal(values, pa.scalar(value, values.type)).fill_null(False)
                rows = pc.indices_nonzero(is_broken).to_pylist()
                self.note_odd(rows, field, explain(value) if explain else cause)
                values = pc.if_else(is_broken, None, values)
        return values


def _may_break(values: pa.Array, rule: Any) -> bool:
    """Look quickly for a broken value. A number's rule is a range, so its two ends are enough."""
    values = values.drop_null()
    is_number = pa.types.is_integer(values.type) or pa.types.is_floating(values.type)
    if is_number and len(values):
        candidates = list(pc.min_max(values).as_py().values())
    else:
        candidates = values.unique().to_pylist()
    try:
        _validator(list[rule]).validate_python(candidates)
    except ValidationError:
        return True
    return False


@cache
def _validator(rule: Any) -> TypeAdapter[Any]:
    return TypeAdapter(rule)
