"""Handing one of the user's files to the reader for its format and layout."""

import re
from pathlib import Path

from etl.importers.contents import Contents
from etl.importers.errors import RefusedError, UnrelatedError
from etl.importers.formats.any_format import column_names, read_tables
from etl.importers.formats.json_text import decode_json
from etl.importers.formats.recognition import START_BYTES, Format, format_of
from etl.importers.formats.unpacking import decode, read_start, read_whole
from etl.importers.intake import file_sets
from etl.importers.layouts import own_archive, own_export, pannadata, table_kinds, understat_json

_KEYS_THAT_WE_READ = re.compile(
    rb'"(shotbase|rosters|dates|is_?Result|last_?action|(shots|dates|rosters)Data|shot_?type'
    rb'|h\.title|home_xG|location_x|home_goals|FTHG)"',
    re.IGNORECASE,
)
"""JSON with none of these is someone else's, and is skipped even if it is broken."""


def read_file(path: Path, season: int | None) -> list[Contents]:
    """Return what a file holds. `season` is the user's --season."""
    if not path.is_file():
        raise UnrelatedError("not an ordinary file")
    match format_of(read_start(path, START_BYTES)):
        case Format.PAGE:
            return understat_json.read_page(read_whole(path, understat_json.MAX_PAGE_BYTES), season)
        case Format.JSON:
            return _read_json(read_whole(path), season)
        case Format.RDS | Format.WORKBOOK:
            tables = read_tables(read_whole(path), table_kinds.header_score)
            if not tables:
                raise UnrelatedError("a workbook with no sheet of Understat's shots or fixtures")
            return table_kinds.read_tables_of_one_file(tables, season)
        case Format.PARQUET | Format.DELIMITED:
            return _read_by_header(path, season)


def _read_json(content: bytes, season: int | None) -> list[Contents]:
    if not _KEYS_THAT_WE_READ.search(content.replace(b"\0", b"")):
        raise UnrelatedError("JSON with no shots or fixtures")
    value = decode_json(decode(content))
    if own_archive.is_json_file(value):
        return [own_archive.read_json_file(content, value)]
    return understat_json.read_json(value, season)


def _read_by_header(path: Path, season: int | None) -> list[Contents]:
    """Read a Parquet or delimited file, if its header shows that it is worth reading."""
    if own_archive.is_table_file(path):
        return own_archive.read_table_file(read_whole(path))
    names = column_names(path, file_sets.header_score)
    relation, part = own_export.relation_of(names), pannadata.part_of(names)
    if part == pannadata.MATCH_ROWS:
        return file_sets.read_pannadata_files(path)
    if part == pannadata.LINE_UPS:
        cause = "pannadata's line-ups need its other two files"
        raise RefusedError(f"{cause}: {file_sets.KEEP_TOGETHER}")
    if relation:
        return [file_sets.read_export_file(path, relation)]
    if not table_kinds.header_score(names):
        raise table_kinds.unrelated_table(names)
    contents = table_kinds.read_table(file_sets.read_table_file(path), season)
    if part == pannadata.SHOTS:
        note = f"only the shots are read. For line-ups and listed xG, {file_sets.KEEP_TOGETHER}"
        contents.notes.append(note)
    return [contents]
