"""The sheets of an xlsx workbook, as tables."""

import io
import warnings
import zipfile
import zlib
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import ParseError

from etl.importers.errors import RefusedError, UnrelatedError
from etl.importers.formats.delimited import MAX_TITLE_LINES, from_rows
from etl.importers.formats.table import HeaderScore, Table, as_text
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
    rows = enumerate((list(map(as_text, row)) for row in sheet.values), 1)
    first_rows = list(islice(rows, MAX_TITLE_LINES))
    header_number, names = max(first_rows, key=lambda row: score(row[1]), default=(0, []))
    if not score(names):
        return None
    width = len(names)
    below = chain(first_rows[header_number:], rows)
    padded = ((number, (row + [""] * width)[:width]) for number, row in below)
    return from_rows(names, padded, f"sheet {sheet.title!r}, row")
