"""Files that are read together, from one folder: pannadata's three, and an export's."""

from pathlib import Path

from etl.importers.contents import Contents
from etl.importers.errors import RefusedError, UnrelatedError
from etl.importers.formats.any_format import column_names, read_tables
from etl.importers.formats.table import Table
from etl.importers.formats.unpacking import read_whole
from etl.importers.layouts import own_export, pannadata, table_kinds

KEEP_TOGETHER = "keep the three files in one folder, under their own names"
_CERTAIN = 100


def header_score(names: list[str]) -> int:
    """Say how like the header of any table that we import these names are."""
    if own_export.relation_of(names) or pannadata.part_of(names):
        return _CERTAIN
    return table_kinds.header_score(names)


def read_table_file(path: Path) -> Table:
    tables = read_tables(read_whole(path), header_score)
    if not tables:
        raise RefusedError("it holds no table")
    return tables[0]


def _sibling(path: Path, word: str, other_word: str) -> Path:
    return path.with_name(path.name.replace(word, other_word))


def main_file_of(path: Path) -> Path:
    """Return pannadata's file of match rows if `path` belongs with one, and otherwise `path`."""
    for part in (pannadata.SHOTS, pannadata.LINE_UPS):
        match_rows = _sibling(path, part, pannadata.MATCH_ROWS)
        if match_rows != path and _is_part(match_rows, pannadata.MATCH_ROWS):
            return match_rows if _is_part(path, part) else path
    return path


def _is_part(path: Path, part: str) -> bool:
    try:
        return path.is_file() and pannadata.part_of(column_names(path, header_score)) == part
    except (RefusedError, UnrelatedError):
        return False  # the cause is given when the file itself is read


def read_pannadata_files(match_rows: Path) -> list[Contents]:
    def read_part(part: str) -> Table | None:
        path = _sibling(match_rows, pannadata.MATCH_ROWS, part)
        if path == match_rows or not path.exists():
            return None
        try:
            return read_table_file(path)
        except (RefusedError, UnrelatedError) as error:
            raise RefusedError(f"in {path.name}, {error}") from None

    shots, line_ups = read_part(pannadata.SHOTS), read_part(pannadata.LINE_UPS)
    if not shots:
        raise RefusedError(f"pannadata's match rows need its file of shots: {KEEP_TOGETHER}")
    rows = pannadata.MatchRows.read(read_table_file(match_rows))
    found = list(pannadata.read_copy(rows, shots, line_ups))
    if not line_ups:
        found[0].notes.append(f"there are no line-ups beside it. To load them, {KEEP_TOGETHER}")
    return found


def read_export_file(path: Path, relation: str) -> Contents:
    """Read an export's matches, or its shots with the matches and appearances beside them."""
    if relation == "matches":
        return own_export.read_matches(_read_exported(path))
    if relation != "shots":
        raise UnrelatedError(f"an export's {relation}. Only its matches and shots are imported")
    matches = _exported_beside(path, "matches")
    if not matches:
        raise RefusedError("an export's shots need its matches file in the same folder")
    shots = _read_exported(path)
    if not shots.row_count:
        raise UnrelatedError("an export's shots, of which there are none")
    return own_export.read_exported_shots(shots, matches, _exported_beside(path, "appearances"))


def _exported_beside(shots: Path, relation: str) -> Table | None:
    path = _sibling(shots, "shots", relation)
    if path.is_file() and own_export.relation_of(column_names(path, header_score)) == relation:
        return _read_exported(path)
    return None


def _read_exported(path: Path) -> Table:
    table = read_table_file(path)
    is_csv = table.unit == "line"
    return own_export.without_formula_guards(table) if is_csv else table
