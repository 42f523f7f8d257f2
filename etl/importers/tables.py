"""CSV, TSV, Parquet, R and JSON tables, as columns that remember where each row was."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from etl.importers import files, rds
from etl.importers.found import RefusedError

MAX_ROWS = 2_000_000
MISSING = frozenset(
    ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "null", "NULL", "None", r"\N"]
)
_TEXT = pa.large_string()
_ROWS_AT_ONCE = 256
_PARQUET_ROWS_AT_ONCE = 65_536
TITLE_LINES = 30
_DELIMITERS = ",;\t|"


def fold(name: str) -> str:
    """`x_g`, ` xG ` and `XG` are one name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower())


@dataclass
class Table:
    names: list[str]
    columns: list[pa.Array]
    """Arrow, because millions of Python strings are slow and take ten times the memory."""
    places: Sequence[int]
    unit: str = "line"
    ends_abruptly: bool = False
    """The last line has no line end, so its last value may not be whole."""
    notes: list[str] = field(default_factory=list)

    def refusal(self, row: int, column: int, cause: str) -> RefusedError:
        name = self.names[column].strip()
        return RefusedError(f"{self.unit} {self.places[row]}, column {name!r}: {cause}")

    def distinct(self, column: int) -> list[str]:
        return [*map(as_text, self.columns[column].unique().to_pylist())]

    def text(self, column: int) -> pa.Array:
        return self.convert(column, str, _TEXT)

    def convert(self, column: int, read: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
        """Each distinct value is read once. A ValueError's message becomes the refusal's cause."""
        coded, meanings = self.columns[column].dictionary_encode(null_encoding="encode"), []
        for code, value in enumerate(coded.dictionary.to_pylist()):
            try:
                meanings.append(read(as_text(value)))
            except ValueError as error:
                raise self.refusal(coded.indices.index(code).as_py(), column, str(error)) from None
        return pa.array(meanings, kind).take(coded.indices)

    def filter(self, keep: pa.Array) -> "Table":
        if pc.all(keep).as_py():
            return self
        places = np.asarray(self.places)[keep.to_numpy(zero_copy_only=False)].tolist()
        columns = [column.filter(keep) for column in self.columns]
        return replace(self, columns=columns, places=places, ends_abruptly=False)

    def records(self) -> Iterator[dict[str, str]]:
        texts = [*map(self.text, range(len(self.names)))]
        for batch in pa.table(texts, self.names).to_batches(_ROWS_AT_ONCE):
            yield from batch.to_pylist()


@dataclass(frozen=True)
class Header:
    delimiter: str
    line: int
    names: list[str]


def find_header(start: str, score: Callable[[list[str]], int]) -> Header:
    """The line and delimiter that give the most names we know. What is above it is a title."""
    lines = io.StringIO(start, newline="").readlines()[:TITLE_LINES] or [""]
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


def from_text(content: bytes, header: Header) -> Table:
    """`content` is known to be UTF-8."""
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline="")
    for _ in range(header.line):
        lines.readline()
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    try:
        rows = ((header.line + reader.line_num, row) for row in reader)
        table = from_rows(next(reader), rows, "line")
    except csv.Error as error:
        cause = (
            "the file is cut off inside quotes"
            if "end of data" in str(error)
            else f"the quoting is broken ({error})"
        )
        raise RefusedError(f"line {header.line + reader.line_num}: {cause}") from None
    is_abrupt = not (content.endswith((b"\n", b"\r", b'"')) or table.notes)
    return replace(table, ends_abruptly=is_abrupt)


def from_rows(names: list[str], rows: Iterator[tuple[int, list[str]]], unit: str) -> Table:
    """`rows` are those under the header, each with its place."""
    while not names[-1].strip():
        names.pop()
    width, notes = len(names), []
    places: list[int] = []

    def is_filler(row: list[str]) -> bool:
        """An empty row, or the header again where two files were joined."""
        return row[:width] == names or not (row and (row[0].strip() or "".join(row).strip()))

    def fitted() -> Iterator[list[str]]:
        filled = (numbered for numbered in rows if not is_filler(numbered[1]))
        for (place, row), following in pairwise(chain(filled, [(0, [])])):
            if not following[0] and _is_total(row):
                notes.append(f"{unit} {place} is a row of totals, and is skipped")
            elif len(row) == width or (len(row) > width and not "".join(row[width:]).strip()):
                places.append(place)
                yield row[:width]
            else:
                hint = ". Is the file cut off?" if len(row) < width and not following[0] else ""
                raise RefusedError(
                    f"{unit} {place} has {len(row)} values for {width} columns{hint}"
                )

    chunks, cells = [pa.array([], _TEXT)], chain.from_iterable(fitted())
    while chunk := list(islice(cells, _ROWS_AT_ONCE * width)):
        chunks.append(pa.array(chunk, _TEXT))
        _check_size(len(places))
    flat, firsts = pa.concat_arrays(chunks), np.arange(len(places)) * width
    columns = [flat.take(firsts + place) for place in range(width)]
    return Table(names, columns, places, unit, notes=notes)


def _is_total(row: list[str]) -> bool:
    """Its only words are such as Total, or it starts with blanks and has nothing but sums."""
    words = [cell.strip() for cell in row if not re.fullmatch(r"[-\d\s.,%]*", cell)]
    words = [word for word in words if word not in MISSING]
    if not words:
        return not row[0].strip() and sum(map(bool, row)) < len(row) / 2
    return all(re.fullmatch(r"(?i)(grand )?(totals?|sum)\b[\w\s():]*", word) for word in words)


def parquet_names(content: bytes) -> list[str]:
    return list(_parquet(content).schema_arrow.names)


def _parquet(content: bytes, **options: Any) -> pq.ParquetFile:
    try:
        return pq.ParquetFile(pa.BufferReader(content), **options)
    except (pa.ArrowException, OSError) as error:
        raise RefusedError(f"the Parquet file is cut off or damaged ({error})") from None


def from_parquet(content: bytes) -> Table:
    """Read Parquet within the size limit.

    A small file can unpack to gigabytes, so each batch is measured before it is expanded.
    """
    about = _parquet(content).metadata
    _check_size(about.num_rows)
    files.check_size(sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)))
    file = _parquet(content, read_dictionary=range(about.num_columns))
    flat = [f.name for f in file.schema_arrow if not pa.types.is_nested(f.type)]
    batches, size = [], 0
    try:
        for batch in file.iter_batches(_PARQUET_ROWS_AT_ONCE, columns=flat):
            files.check_size(size := size + sum(map(_expanded_bytes, batch.columns)))
            batches.append(_expanded(batch))
    except (pa.ArrowException, OSError) as error:
        raise RefusedError(f"the Parquet file is damaged ({error})") from None
    return from_arrow(pa.Table.from_batches(batches) if batches else _expanded(file.read(flat)))


def from_rds(content: bytes) -> Table:
    frame = rds.read_frame(content, MAX_ROWS)
    files.check_size(sum(_expanded_bytes(column.chunk(0)) for column in frame.columns))
    return from_arrow(_expanded(frame))


def _expanded_bytes(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type) or not len(column.dictionary):
        return int(column.nbytes)
    return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0)


def _expanded(rows: Any) -> Any:
    plain = [(f.name, getattr(f.type, "value_type", f.type)) for f in rows.schema]
    return rows.cast(pa.schema(plain))


def from_arrow(table: pa.Table) -> Table:
    columns = [column.combine_chunks() for column in table.columns]
    return Table(table.column_names, columns, range(1, len(table) + 1), "row")


def from_records(records: list[Any]) -> Table:
    _check_size(len(records))
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise RefusedError(f"item {number} is not an object")
    names = list(dict.fromkeys(name for record in records for name in record))
    columns = [pa.array([as_text(r.get(name)) for r in records], _TEXT) for name in names]
    return Table(names, columns, range(1, len(records) + 1), "item")


def as_text(value: Any) -> str:
    return "" if value is None else str(value).strip()


def _check_size(rows: int) -> None:
    if rows > MAX_ROWS:
        raise RefusedError(f"it is over the limit of {MAX_ROWS:,} rows")
