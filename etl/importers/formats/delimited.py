"""CSV and TSV as people save them: with a title, empty rows, or a row of totals."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from etl.importers.errors import RefusedError
from etl.importers.formats.recognition import START_BYTES
from etl.importers.formats.table import MISSING, TEXT, HeaderScore, Table, check_table_size
from etl.importers.formats.unpacking import decode

MAX_TITLE_LINES = 30
_TOTALS_NOTE = "is a row of totals, and is skipped"
_DELIMITERS = ",;\t|"
_CELLS_AT_ONCE = 5000
"""As Python strings, cells take ten times the memory that they take in Arrow."""

NumberedRow = tuple[int, list[str]]


@dataclass(frozen=True)
class Header:
    delimiter: str
    lines_above: int
    names: list[str]


def find_header(start: str, score: HeaderScore) -> Header:
    """Return the line and delimiter that score best. Whatever is above that line is a title."""
    lines = io.StringIO(start, newline="").readlines()[:MAX_TITLE_LINES] or [""]
    candidates = []
    for lines_above, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            candidates.append(Header(delimiter, lines_above, names))
    return max(candidates, key=lambda header: score(header.names))


def read_delimited(content: bytes, score: HeaderScore) -> Table | None:
    """Return the table, or None if no line is like the wanted header."""
    header = find_header(decode(content)[:START_BYTES], score)
    if b"\0" in content:
        raise RefusedError("the encoding is not UTF-8, or the file is damaged: it has NUL bytes")
    if not score(header.names):
        return None
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline="")
    for _ in range(header.lines_above):
        lines.readline()
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    try:
        rows = ((header.lines_above + reader.line_num, row) for row in reader)
        table = from_rows(next(reader), rows, "line")
    except csv.Error as error:
        line = header.lines_above + reader.line_num
        if "end of data" in str(error):
            raise RefusedError(f"line {line}: the file is cut off inside quotes") from None
        raise RefusedError(f"line {line}: the quoting is broken ({error})") from None
    ends_in_totals = any(note.endswith(_TOTALS_NOTE) for note in table.notes)
    ends_well = ends_in_totals or content.endswith((b"\n", b"\r", b'"'))
    return replace(table, ends_abruptly=not ends_well)


def from_rows(names: list[str], rows: Iterator[NumberedRow], unit: str) -> Table:
    """Make a table of the rows under a header. A workbook's sheets are read with this too."""
    while not names[-1].strip():
        names.pop()
    width = len(names)
    row_numbers, notes = [], []
    chunks, cells = [], []
    for number, row, is_last in _filled_rows(names, rows):
        if is_last and _is_totals(row):
            notes.append(f"{unit} {number} {_TOTALS_NOTE}")
            continue
        if len(row) != width and (len(row) < width or "".join(row[width:]).strip()):
            hint = ". Is the file cut off?" if is_last and len(row) < width else ""
            raise RefusedError(f"{unit} {number} has {len(row)} values for {width} columns{hint}")
        row_numbers.append(number)
        cells += row[:width]
        if len(cells) >= _CELLS_AT_ONCE:
            check_table_size(len(row_numbers), width)
            chunks.append(pa.array(cells, TEXT))
            cells = []
    check_table_size(len(row_numbers), width)
    all_cells = pa.concat_arrays([*chunks, pa.array(cells, TEXT)])
    row_starts = np.arange(len(row_numbers)) * width
    columns = [all_cells.take(row_starts + column) for column in range(width)]
    return Table(names, columns, row_numbers, unit, notes=notes)


def _filled_rows(
    names: list[str], rows: Iterator[NumberedRow]
) -> Iterator[tuple[int, list[str], bool]]:
    """Yield each row's number, its cells and whether it is the last.

    Empty rows are skipped, and so is the header where it comes again in two joined files.
    """
    previous = None
    for number, row in rows:
        if not any(map(str.strip, row)) or row[: len(names)] == names:
            continue
        if previous:
            yield *previous, False
        previous = number, row
    if previous:
        yield *previous, True


def _is_totals(row: list[str]) -> bool:
    """Whether its only words are such as Total, or it starts with a blank and has a few sums."""
    words = [cell.strip() for cell in row if not re.fullmatch(r"[-\d\s.,%]*", cell)]
    words = [word for word in words if word not in MISSING]
    if not words:
        return not row[0].strip() and sum(map(bool, row)) < len(row) / 2
    return all(re.fullmatch(r"(?i)(grand )?(totals?|sum)\b[\w\s():]*", word) for word in words)
