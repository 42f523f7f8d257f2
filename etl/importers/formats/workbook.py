"""The sheets of an xlsx workbook, as tables."""

import io
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import ParseError

from etl.importers.errors import RefusedError, UnrelatedError
from etl.importers.formats.delimited import MAX_TITLE_LINES, NumberedRow, from_rows
from etl.importers.formats.table import HeaderScore, Table, as_text, check_table_size
from etl.importers.formats.unpacking import open_zip

_DAMAGE = (zipfile.BadZipFile, zlib.error, ParseError, LookupError, ValueError, TypeError)


def read_sheets(content: bytes, score: HeaderScore) -> list[Table]:
    """Return each sheet that has the wanted header. A formula counts as its last value."""
    with open_zip(io.BytesIO(content)) as packed:
        if "xl/workbook.xml" not in packed.namelist():
            raise UnrelatedError("a document that is not an xlsx workbook, or a zip inside a zip")
    import openpyxl  # slow to import

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            tables = [_read_sheet(sheet, score) for sheet in book.worksheets]
    except _DAMAGE as error:
        raise RefusedError(f"the workbook is damaged ({error})") from None
    return [table for table in tables if table]


def _read_sheet(sheet: Any, score: HeaderScore) -> Table | None:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = _filled_rows(sheet)
    first_rows = list(islice(rows, MAX_TITLE_LINES))
    header = max(first_rows, key=lambda row: score(row[1]), default=(0, []))
    names = header[1]
    if not score(names):
        return None
    width = len(names)
    below = chain(first_rows[first_rows.index(header) + 1 :], rows)
    padded = ((number, (row + [""] * width)[:width]) for number, row in below)
    return from_rows(names, padded, f"sheet {sheet.title!r}, row")


def _filled_rows(sheet: Any) -> Iterator[NumberedRow]:
    """Yield the rows that have a cell. The empty rows and cells count towards the limits."""
    cell_count = 0
    for number, row in enumerate(sheet.values, 1):
        cell_count += len(row)
        check_table_size(number, 1)
        if row:
            check_table_size(1, cell_count)
            yield number, list(map(as_text, row))
