"""CSV, TSV, Parquet, R and JSON tables, as columns that remember where each row was."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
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
_PARQUET_ROWS_AT_ONCE = 16_384
_TITLE_LINES = 30
_DELIMITERS = ",;\t|"


def fold(name: str) -> str:
    """`x_g`, ` xG ` and `XG` are one name."""
    return re.sub(r"[\W_]", "", name.lower())


@dataclass
class Table:
    names: list[str]
    columns: list[pa.Array]
    """Arrow, because millions of Python strings are slow and take ten times the memory."""
    places: Sequence[int]
    unit: str = "line"
    ends_abruptly: bool = False
    """The last line has no line end, so its last value may not be whole."""

    def refusal(self, row: int, column: int, cause: str) -> RefusedError:
        name = self.names[column].strip()
        return RefusedError(f"{self.unit} {self.places[row]}, column {name!r}: {cause}")

    def distinct(self, column: int) -> list[str]:
        return [*map(_as_text, self.columns[column].unique().to_pylist())]

    def text(self, column: int) -> pa.Array:
        return self.convert(column, str, _TEXT)

    def convert(self, column: int, read: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
        """Each distinct value is read once. A ValueError's message becomes the refusal's cause."""
        coded, meanings = self.columns[column].dictionary_encode(null_encoding="encode"), []
        for code, value in enumerate(coded.dictionary.to_pylist()):
            try:
                meanings.append(read(_as_text(value)))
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


def from_text(content: bytes, header: Header) -> Table:
    """`content` is known to be UTF-8."""
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline="")
    for _ in range(header.line):
        lines.readline()
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    places: list[int] = []

    def rows(names: list[str]) -> Iterator[list[str]]:
        width = len(names)
        for row in reader:
            if row[:width] == names or not (row and (row[0].strip() or "".join(row).strip())):
                continue  # the header again where two files were joined, or an empty row
            places.append(line := header.line + reader.line_num)
            if len(row) == width:
                yield row
            elif len(row) > width and not "".join(row[width:]).strip():
                yield row[:width]
            else:
                hint = ". Is the file cut off?" if len(row) < width else ""
                raise RefusedError(f"line {line} has {len(row)} values for {width} columns{hint}")

    chunks = [pa.array([], _TEXT)]
    try:
        names = next(reader)
        while not names[-1].strip():
            names.pop()
        cells = chain.from_iterable(rows(names))
        while chunk := list(islice(cells, _ROWS_AT_ONCE * len(names))):
            chunks.append(pa.array(chunk, _TEXT))
            _check_size(len(places))
    except csv.Error as error:
        line = header.line + reader.line_num
        raise RefusedError(f"line {line}: the quoting is broken or cut off ({error})") from None
    flat, firsts = pa.concat_arrays(chunks), np.arange(len(places)) * len(names)
    columns = [flat.take(firsts + place) for place in range(len(names))]
    return Table(names, columns, places, ends_abruptly=not content.endswith((b"\n", b"\r", b'"')))


def parquet_names(content: bytes) -> list[str]:
    return list(_parquet(content).schema_arrow.names)


def _parquet(content: bytes, **options: Any) -> pq.ParquetFile:
    try:
        return pq.ParquetFile(pa.BufferReader(content), **options)
    except (pa.ArrowException, OSError) as error:
        raise RefusedError(f"the Parquet file is cut off or damaged ({error})") from None


def from_parquet(content: bytes) -> Table:
    """A small file can unpack to gigabytes, so each batch is measured before it is expanded."""
    about = _parquet(content).metadata
    _check_size(about.num_rows)
    files.check_size(sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)))
    file = _parquet(content, read_dictionary=range(about.num_columns))
    flat = [field.name for field in file.schema_arrow if not pa.types.is_nested(field.type)]
    batches, size = [], 0
    try:
        for batch in file.iter_batches(_PARQUET_ROWS_AT_ONCE, columns=flat):
            files.check_size(size := size + sum(map(_expanded_bytes, batch.columns)))
            batches.append(_expanded(batch))
    except (pa.ArrowException, OSError) as error:
        raise RefusedError(f"the Parquet file is damaged ({error})") from None
    return _from_arrow(pa.Table.from_batches(batches) if batches else file.read(flat))


def from_rds(content: bytes) -> Table:
    frame = rds.read_frame(content, MAX_ROWS)
    files.check_size(sum(_expanded_bytes(column.chunk(0)) for column in frame.columns))
    return _from_arrow(_expanded(frame))


def _expanded_bytes(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type) or not len(column.dictionary):
        return int(column.nbytes)
    return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0)


def _expanded(rows: Any) -> Any:
    plain = [(f.name, getattr(f.type, "value_type", f.type)) for f in rows.schema]
    return rows.cast(pa.schema(plain))


def _from_arrow(table: pa.Table) -> Table:
    columns = [column.combine_chunks() for column in table.columns]
    return Table(table.column_names, columns, range(1, len(table) + 1), "row")


def from_records(records: list[Any]) -> Table:
    _check_size(len(records))
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise RefusedError(f"item {number} is not an object")
    names = list(dict.fromkeys(name for record in records for name in record))
    columns = [pa.array([_as_text(r.get(name)) for r in records], _TEXT) for name in names]
    return Table(names, columns, range(1, len(records) + 1), "item")


def _as_text(value: Any) -> str:
    return "" if value is None else str(value).strip()


def _check_size(rows: int) -> None:
    if rows > MAX_ROWS:
        raise RefusedError(f"it is over the limit of {MAX_ROWS:,} rows")
