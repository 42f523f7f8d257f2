"""Reading one of the home's CSV files, however a spreadsheet has saved it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from etl.errors import EtlError
from etl.importers.errors import RefusedError
from etl.importers.formats.delimited import read_delimited
from etl.importers.formats.table import Table, fold
from etl.importers.formats.unpacking import decode, read_whole

T = TypeVar("T")
Columns = dict[str, int]
"""The index of each known column that the file has."""


def read_home_file(
    file: Path, known: Sequence[str], needed: Sequence[str], parse: Callable[[Table, Columns], T]
) -> T | None:
    """Return what `parse` makes of the file's table, or None if the file is absent or blank."""

    def find_columns(names: list[str]) -> Columns:
        folded = list(map(fold, names))
        return {name: folded.index(fold(name)) for name in known if fold(name) in folded}

    try:
        content = read_whole(file) if file.exists() else b""
        if not decode(content).strip():
            return None
        table = read_delimited(content, lambda names: len(find_columns(names)))
        columns = find_columns(table.names) if table else {}
        missing = [name for name in needed if name not in columns]
        if missing or table is None:
            raise RefusedError(f"there is no column for {', '.join(missing)}")
        return parse(table, columns)
    except RefusedError as error:
        raise EtlError(f"{file}: {error}. Put that right, and run again.") from None
