"""Recognising a file by its content, and handing it to the reader for its kind."""

import codecs
import re
from pathlib import Path

import pyarrow as pa

from etl.archive import envelope, match_tables
from etl.importers import any_table, documents, files, own_export, pannadata, rds, tables, workbooks
from etl.importers.found import Found, RefusedError, UnrelatedError
from etl.importers.tables import Table

_START_BYTES = 1 << 16
_KEEP_TOGETHER = "keep the three files in one folder, under their own names"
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
    names = _names(path, start)
    if envelope.has_match_rows(path.name) and match_tables.stamp_of(path):
        return _archived_match_rows(path)
    part = pannadata.part_of(names)
    if part and _beside_as(path, part, pannadata.MATCH_ROWS):
        return _pannadata_files(path, part)
    if part == pannadata.LINE_UPS:
        raise RefusedError(f"pannadata's line-ups need its other two files: {_KEEP_TOGETHER}")
    in_table = _read_table(path, names, season)
    if part:
        in_table.notes.append(
            f"only the shots are read. For line-ups and listed xG, {_KEEP_TOGETHER}"
        )
    return [in_table]


def main_file_of(path: Path) -> Path:
    """Return the file that stands for this one in an import.

    pannadata's three files are read together, so its file of match rows stands for all of them.
    """
    for part in (pannadata.SHOTS, pannadata.LINE_UPS):
        if part in path.name and (match_rows := _beside_as(path, part, pannadata.MATCH_ROWS)):
            return match_rows if _pannadata_part(path) == part else path
    return path


def _pannadata_part(path: Path) -> str | None:
    try:
        return pannadata.part_of(_names(path, _start(path))) if path.is_file() else None
    except RefusedError:
        return None  # the cause is given when the file itself is read


def _beside_as(path: Path, part: str, other_part: str) -> Path | None:
    """Return the file of another of pannadata's parts, if it is in the same folder."""
    other = path.with_name(path.name.replace(part, other_part))
    return other if _pannadata_part(other) == other_part else None


def _pannadata_files(path: Path, part: str) -> list[Found]:
    def table_of(other_part: str) -> Table | None:
        other = path.with_name(path.name.replace(part, other_part))
        if other == path or not other.exists():
            return None
        try:
            return _table(other)
        except RefusedError as error:
            raise RefusedError(f"in {other.name}, {error}") from None

    shots, line_ups = table_of(pannadata.SHOTS), table_of(pannadata.LINE_UPS)
    if not shots:
        raise RefusedError(f"pannadata's match rows need its file of shots: {_KEEP_TOGETHER}")
    found = list(pannadata.read_copy(pannadata.MatchRows.read(_table(path)), shots, line_ups))
    if not line_ups:
        found[0].notes.append(f"there are no line-ups beside it. To load them, {_KEEP_TOGETHER}")
    return found


def _archived_match_rows(path: Path) -> list[Found]:
    """Read another home's file from pannadata's copy, with the checks that the copy gets."""
    try:
        stamp, held = match_tables.decode(files.read_whole(path))
    except (pa.ArrowException, OSError, KeyError) as error:
        raise RefusedError(f"the archive file is damaged ({error})") from None
    match_rows = pannadata.MatchRows.read(tables.from_arrow(held.match_rows))
    line_ups = tables.from_arrow(held.line_ups) if len(held.line_ups) else None
    found = list(pannadata.read_copy(match_rows, tables.from_arrow(held.shots), line_ups))
    if stamp.from_mirror:
        for match in (match for league in found for match in league.matches):
            match.stamp = stamp
    return found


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
    stamp = match_tables.stamp_of(path) if path.name.startswith("shots_") else None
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
    def score(names: list[str]) -> int:
        if own_export.relation_of(names) or pannadata.part_of(names):
            return 100
        return any_table.likeness(names)

    return tables.find_header(start, score)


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
    return {
        path,
        *(_beside(path, relation) for relation in others),
        *path.parent.glob("understat_*"),
    }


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
