"""Recognising a file by its content, and handing it to the reader for its kind."""

import codecs
import re
from pathlib import Path

from etl.importers import documents, files, own_export, rds, tables
from etl.importers.found import Found, RefusedError, UnrelatedError
from etl.importers.shot_columns import shot_likeness
from etl.importers.shot_table import read_shots
from etl.importers.tables import Table

_START_BYTES = 1 << 16
_SHOT_COLUMNS_NEEDED = 5
_JSON_MARKS = re.compile(
    r'"(shotbase|rosters|dates|teams|isResult|last_?action|(shots|dates|teams|rosters|players)Data'
    r'|player_name|shot_?type|xGChain)"\s*:|"shots"\s*:\s*[\[{]',
    re.IGNORECASE,
)


def read_file(path: Path, season: int | None) -> Found:
    """`season` is for a shot table with no such column."""
    if not path.is_file():
        raise UnrelatedError("not an ordinary file")
    head = files.read(path, _START_BYTES)
    if head.startswith(rds.STARTS):
        return _read_table(tables.from_rds(files.read_whole(path)), season)
    if head.startswith((b"RDX", b"RDA", b"A\n2\n", b"A\n3\n")):
        raise UnrelatedError("an R workspace or text dump. In R, write the table with saveRDS()")
    start = _start(path)
    if start.lstrip().startswith("<"):
        page = files.read_whole(path, documents.MAX_PAGE_BYTES)
        if b"JSON.parse(" not in page:
            raise UnrelatedError(
                "a page with no Understat data, as are any saved since December 2025"
            )
        return documents.read_page(files.decode(page), season)
    if re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', start):
        if not _JSON_MARKS.search(start):
            raise UnrelatedError("JSON with no shots or fixtures")
        return documents.read_json(files.decode(files.read_whole(path)), season)
    if start.startswith("PK\x03\x04"):
        raise UnrelatedError("a zip file or workbook: unzip it, or save the sheet as CSV")

    names = _names(path, start)
    match own_export.relation_of(names):
        case "matches":
            return own_export.read_matches(_exported(path))
        case "shots":
            return _exported_shots(path)
        case "appearances":
            raise UnrelatedError("an export's appearances, which are read with its shots")
        case None if shot_likeness(names) >= _SHOT_COLUMNS_NEEDED:
            return read_shots(_table(path), season)
    if not start.strip():
        raise UnrelatedError("an empty file")
    raise _not_shots(names)


def _read_table(table: Table, season: int | None) -> Found:
    if shot_likeness(table.names) < _SHOT_COLUMNS_NEEDED:
        raise _not_shots(table.names)
    return read_shots(table, season)


def _not_shots(names: list[str]) -> UnrelatedError:
    return UnrelatedError(
        f"not a table of the source's shots: it starts with {', '.join(names)!r:.80}"
    )


def _start(path: Path) -> str:
    """Only for recognising. UTF-16 is recognised too, so that it is refused and not skipped."""
    start = files.read(path, _START_BYTES).replace(b"\0", b"")
    return start.lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16).decode(errors="replace")


def _header(start: str) -> tables.Header:
    return tables.find_header(
        start, lambda names: shot_likeness(names) + 100 * bool(own_export.relation_of(names))
    )


def _names(path: Path, start: str) -> list[str]:
    if start.startswith("PAR1"):
        return tables.parquet_names(files.read_whole(path))
    return _header(start).names


def _table(path: Path) -> Table:
    content = files.read_whole(path)
    if content.startswith(b"PAR1"):
        return tables.from_parquet(content)
    text = files.decode(content)
    if "\0" in text:
        raise RefusedError("the encoding is not UTF-8, or the file is damaged: it has NUL bytes")
    return tables.from_text(content, _header(text[:_START_BYTES]))


def _exported(path: Path) -> Table:
    table = _table(path)
    return own_export.without_guards(table) if table.unit == "line" else table


def _exported_shots(path: Path) -> Found:
    def beside(relation: str) -> Table | None:
        other = path.with_name(path.name.replace("shots", relation))
        if other.is_file() and own_export.relation_of(_names(other, _start(other))) == relation:
            return _exported(other)
        return None

    if not (matches := beside("matches")):
        raise RefusedError("an export's shots need its matches file in the same folder")
    return own_export.read_shots_with(_exported(path), matches, beside("appearances"))
