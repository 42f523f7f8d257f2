"""Recognising a file by its content, and handing it to the reader for its kind."""

import codecs
import re
from pathlib import Path

from etl.archive import shot_files
from etl.importers import any_table, documents, files, own_export, rds, tables, workbooks
from etl.importers.found import Found, RefusedError, UnrelatedError
from etl.importers.tables import Table

_START_BYTES = 1 << 16
_JSON_MARKS = re.compile(
    rb'"(shotbase|rosters|dates|is_?Result|last_?action|(shots|dates|rosters)Data|shot_?type'
    rb'|h\.title|home_xG|location_x|home_goals|FTHG)"',
    re.IGNORECASE,
)


def read_file(path: Path, season: int | None) -> list[Found]:
    """`season` is the user's, for a shot table with no such column."""
    if not path.is_file():
        raise UnrelatedError("not an ordinary file")
    head = files.read(path, _START_BYTES)
    if head.startswith(rds.STARTS):
        return [any_table.read_table(tables.from_rds(files.read_whole(path)), season)]
    if head.startswith((b"RDX", b"RDA", b"A\n2\n", b"A\n3\n")):
        raise UnrelatedError("an R workspace or text dump. In R, write the table with saveRDS()")
    if head.startswith(files.ZIP_START):
        sheets = workbooks.read_sheets(files.read_whole(path), any_table.likeness)
        if not (found := [any_table.read_table(sheet, season) for sheet in sheets]):
            raise UnrelatedError("a workbook with no sheet of Understat's shots or fixtures")
        return found
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnrelatedError("an old or locked Office file. Save it as xlsx, with no password")
    start = _start(path)
    if start.lstrip().startswith("<"):
        page = files.read_whole(path, documents.MAX_PAGE_BYTES)
        if b"JSON.parse(" not in page.replace(b"\0", b""):
            raise UnrelatedError(
                "a page with no Understat data, as are any saved since December 2025"
            )
        return documents.read_page(files.decode(page), season)
    if re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]])', start):
        content = files.read_whole(path)
        if not _JSON_MARKS.search(content.replace(b"\0", b"")):
            raise UnrelatedError("JSON with no shots or fixtures")
        return documents.read_json(files.decode(content), season)
    if not start.strip():
        raise UnrelatedError("an empty file")
    return [_read_table(path, _names(path, start), season)]


def _read_table(path: Path, names: list[str], season: int | None) -> Found:
    match own_export.relation_of(names):
        case "matches":
            return own_export.read_matches(_exported(path))
        case "shots":
            return _exported_shots(path)
        case str(relation):
            raise UnrelatedError(f"an export's {relation}. Only its matches and shots are imported")
    if not any_table.likeness(names):
        raise any_table.unrelated(names)
    found = any_table.read_table(_table(path), season)
    # Another home's file from the mirror still holds whole matches.
    stamp = shot_files.stamp_of(path) if path.name.startswith("shots_") else None
    for each in found.matches if stamp and stamp.from_mirror else ():
        each.stamp = stamp
    return found


def _start(path: Path) -> str:
    """The file's first text.

    Only for recognising. UTF-16 is recognised too, so that it is refused and not skipped.
    """
    start = files.read(path, _START_BYTES).replace(b"\0", b"")
    return start.lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16).decode(errors="replace")


def _header(start: str) -> tables.Header:
    return tables.find_header(
        start, lambda names: any_table.likeness(names) + 100 * bool(own_export.relation_of(names))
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


def _beside(shots: Path, relation: str) -> Path:
    return shots.with_name(shots.name.replace("shots", relation))


def files_read_for(path: Path) -> set[Path]:
    """It, and those that would be read with it if it is an export's shots."""
    others = ("matches", "appearances") if path.is_file() else ()
    return {path, *(_beside(path, relation) for relation in others)}


def _exported_shots(path: Path) -> Found:
    def beside(relation: str) -> Table | None:
        other = _beside(path, relation)
        if other.is_file() and own_export.relation_of(_names(other, _start(other))) == relation:
            return _exported(other)
        return None

    if not (matches := beside("matches")):
        raise RefusedError("an export's shots need its matches file in the same folder")
    if not (shots := _exported(path)).places:
        raise UnrelatedError("an export's shots, of which there are none")
    return own_export.read_shots_with(shots, matches, beside("appearances"))
