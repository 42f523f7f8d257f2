"""The sheets of an xlsx workbook, as tables."""

import io
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import ParseError

from etl.importers import files, tables
from etl.importers.found import RefusedError, UnrelatedError
from etl.importers.tables import Table


def read_sheets(content: bytes, score: Callable[[list[str]], int]) -> Iterator[Table]:
    """Those with a header that `score` gives more than 0. A formula counts as its last value."""
    with files.open_zip(io.BytesIO(content)) as packed:
        if "xl/workbook.xml" not in packed.namelist():
            raise UnrelatedError("a document that is not an xlsx workbook, or a zip inside a zip")
    import openpyxl  # slow to import

    try:
        with warnings.catch_warnings(action="ignore"):  # of styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [_as_table(sheet, score) for sheet in book.worksheets]
    except (
        zipfile.BadZipFile,
        zlib.error,
        ParseError,
        LookupError,
        ValueError,
        TypeError,
    ) as error:
        raise RefusedError(f"the workbook is damaged ({error})") from None
    return filter(None, sheets)


def _as_table(sheet: Any, score: Callable[[list[str]], int]) -> Table | None:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = enumerate(([*map(tables.as_text, row)] for row in sheet.values), 1)
    start = list(islice(rows, tables.TITLE_LINES))
    header, names = max(start, key=lambda row: score(row[1]), default=(0, []))
    if not score(names):
        return None
    padded = (
        (n, (row + [""] * len(names))[: len(names)]) for n, row in chain(start[header:], rows)
    )
    return tables.from_rows(names, padded, f"sheet {sheet.title!r}, row")
