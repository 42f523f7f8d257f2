"""A table from any kind of file, as columns that remember where each row was."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from etl.importers.errors import RefusedError

MAX_ROWS = 2_000_000
MAX_CELLS = 50_000_000
MISSING = frozenset(
    ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "null", "NULL", "None", r"\N"]
)
"""The ways in which programs write a missing value."""
_GARBLED_BYTE_ORDER_MARK = "ï»¿"
"""What is left in the first name when a file has been read as Latin-1 and saved again."""
TEXT = pa.large_string()

HeaderScore = Callable[[list[str]], int]
"""Says how like the wanted header a row of names is. 0 is not at all."""


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Return a name without case, spaces or punctuation, so that `x_g` and ` xG ` are one."""
    name = name.removeprefix(_GARBLED_BYTE_ORDER_MARK)
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower())


def as_text(value: Any) -> str:
    return "" if value is None else str(value).strip()


@dataclass
class Table:
    names: list[str]
    columns: list[pa.Array]
    """Arrow, because millions of Python strings are slow and take ten times the memory."""
    row_numbers: Sequence[int] | np.ndarray
    """Where each row is in the file, for messages."""
    unit: str = "line"
    """What `row_numbers` counts."""
    ends_abruptly: bool = False
    """The last line has no line end, so its last value may not be whole."""
    notes: list[str] = field(default_factory=list)

    @property
    def row_count(self) -> int:
        return len(self.row_numbers)

    def refusal(self, row: int, column: int, cause: str) -> RefusedError:
        """Return an error that says where in the file this cell is."""
        name = self.names[column].strip()
        return RefusedError(f"{self.unit} {self.row_numbers[row]}, column {name!r}: {cause}")

    def distinct(self, column: int) -> list[str]:
        return [as_text(value) for value in self.columns[column].unique().to_pylist()]

    def text(self, column: int) -> pa.Array:
        return self.convert(column, str, TEXT)

    def convert(self, column: int, parse: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
        """Parse each distinct value of a column once. A ValueError refuses the table."""
        coded, parsed = self.columns[column].dictionary_encode(null_encoding="encode"), []
        for code, value in enumerate(coded.dictionary.to_pylist()):
            try:
                parsed.append(parse(as_text(value)))
            except ValueError as error:
                raise self.refusal(coded.indices.index(code).as_py(), column, str(error)) from None
        return pa.array(parsed, kind).take(coded.indices)

    def filter(self, keep: pa.Array) -> "Table":
        if pc.all(keep).as_py():
            return self
        row_numbers = np.asarray(self.row_numbers)[keep.to_numpy(zero_copy_only=False)]
        columns = [column.filter(keep) for column in self.columns]
        return replace(self, columns=columns, row_numbers=row_numbers, ends_abruptly=False)

    def records(self) -> Iterator[dict[str, str]]:
        """Yield each row as text, by the columns' names."""
        texts = [self.text(column) for column in range(len(self.names))]
        for batch in pa.table(texts, self.names).to_batches(max_chunksize=1000):
            yield from batch.to_pylist()


def from_arrow(table: pa.Table) -> Table:
    # Combining copies a column, even one that is in a single piece already.
    columns = [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]
    return Table(table.column_names, columns, np.arange(1, len(table) + 1), "row")


def as_records(columns: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Turn columns of one length into a dict for each row."""
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def check_table_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise RefusedError(f"it is over the limit of {MAX_ROWS:,} rows")
    if rows * columns > MAX_CELLS:
        raise RefusedError(f"it is over the limit of {MAX_CELLS:,} cells")
