"""CSV, TSV, Parquet and JSON lists, as columns of text that remember where each row was."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from etl.importers.found import RefusedError

T = TypeVar("T")

MAX_ROWS = 2_000_000
MISSING = frozenset(
    ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "null", "NULL", "None", r"\N"]
)
_TITLE_LINES = 30
_DELIMITERS = ",;\t|"


def fold(name: str) -> str:
    """`x_g`, ` xG ` and `XG` are one name."""
    return re.sub(r"[\W_]", "", name.lower())


@dataclass
class Table:
    names: list[str]
    columns: list[Sequence[str]]
    places: Sequence[int]
    unit: str = "line"
    ends_abruptly: bool = False
    """The last line has no line end, so its last value may not be whole."""

    def refusal(self, row: int, column: int, cause: str) -> RefusedError:
        name = self.names[column].strip()
        return RefusedError(f"{self.unit} {self.places[row]}, column {name!r}: {cause}")

    def convert(self, column: int, read: Callable[[str], T]) -> list[T]:
        """Each distinct value is read once. A ValueError's message becomes the refusal's cause."""
        values, meanings = self.columns[column], {}
        for value in dict.fromkeys(values):
            try:
                meanings[value] = read(value.strip())
            except ValueError as error:
                raise self.refusal(values.index(value), column, str(error)) from None
        return list(map(meanings.__getitem__, values))


@dataclass(frozen=True)
class Header:
    delimiter: str
    line: int
    names: list[str]


def find_header(start: str, score: Callable[[list[str]], int]) -> Header:
    """The line and delimiter that give the most names we know. What is above it is a title."""
    lines = io.StringIO(start, newline="").readlines()[:_TITLE_LINES] or [""]
    candidates = (
        Header(
            delimiter,
            number,
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []),
        )
        for number, line in enumerate(lines)
        for delimiter in _DELIMITERS
    )
    return max(candidates, key=lambda header: score(header.names))


def from_text(text: str, header: Header) -> Table:
    lines = io.StringIO(text, newline="")
    for _ in range(header.line):
        lines.readline()
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    rows, places = [], []
    try:
        names = next(reader)
        while not names[-1].strip():
            names.pop()
        width = len(names)
        for row in reader:
            if not any(map(str.strip, row)) or row[1:width] == names[1:]:
                continue  # empty, or the header again where two files were joined
            places.append(header.line + reader.line_num)
            if len(row) < width or any(map(str.strip, row[width:])):
                hint = ". Is the file cut off?" if len(row) < width else ""
                raise RefusedError(
                    f"line {places[-1]} has {len(row)} values for {width} columns{hint}"
                )
            rows.append(row)
            _check_size(len(rows))
    except csv.Error as error:
        line = header.line + reader.line_num
        raise RefusedError(f"line {line}: the quoting is broken or cut off ({error})") from None
    columns: list[Sequence[str]] = [*zip(*rows, strict=False)][:width] or [()] * width
    return Table(names, columns, places, ends_abruptly=not text.endswith(("\n", "\r", '"')))


def parquet_names(content: bytes) -> list[str]:
    return list(_parquet(content).schema_arrow.names)


def _parquet(content: bytes) -> pq.ParquetFile:
    try:
        return pq.ParquetFile(pa.BufferReader(content))
    except (pa.ArrowException, OSError) as error:
        raise RefusedError(f"the Parquet file is cut off or damaged ({error})") from None


def from_parquet(content: bytes) -> Table:
    file = _parquet(content)
    _check_size(file.metadata.num_rows)
    try:
        table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise RefusedError(f"the Parquet file is damaged ({error})") from None
    columns: list[Sequence[str]] = [_as_text(column.to_pylist()) for column in table.columns]
    return Table(table.column_names, columns, range(1, len(table) + 1), "row")


def from_records(records: list[Any]) -> Table:
    _check_size(len(records))
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise RefusedError(f"item {number} is not an object")
    names = list(dict.fromkeys(name for record in records for name in record))
    columns: list[Sequence[str]] = [_as_text([r.get(name) for r in records]) for name in names]
    return Table(names, columns, range(1, len(records) + 1), "item")


def _as_text(values: list[Any]) -> list[str]:
    shared: dict[str, str] = {}  # most columns repeat a few values
    return [shared.setdefault(text := "" if v is None else str(v), text) for v in values]


def _check_size(rows: int) -> None:
    if rows > MAX_ROWS:
        raise RefusedError(f"it is over the limit of {MAX_ROWS:,} rows")
