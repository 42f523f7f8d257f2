"""The small CSV files that a user keeps in the home."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from etl.errors import EtlError
from etl.importers import files, tables
from etl.importers.found import RefusedError
from etl.results.club_finder import OwnNames
from etl.understat.clubs import name_key
from etl.understat.payloads import clean_name

T = TypeVar("T")


def read_home_file(
    file: Path,
    columns: Sequence[str],
    needed: Sequence[str],
    read: Callable[[tables.Table, dict[str, int]], T],
) -> T | None:
    """`read` gets the table, and the place of each column in it. None if it is absent or blank."""

    def places(names: list[str]) -> dict[str, int]:
        folded = [*map(tables.fold, names)]
        return {c: folded.index(tables.fold(c)) for c in columns if tables.fold(c) in folded}

    try:
        content = files.read_whole(file) if file.exists() else b""
        if not (text := files.decode(content)).strip():
            return None
        header = tables.find_header(text, lambda names: len(places(names)))
        if missing := [name for name in needed if name not in places(header.names)]:
            raise RefusedError(f"there is no column for {', '.join(missing)}")
        return read(tables.from_text(content, header), places(header.names))
    except RefusedError as error:
        raise EtlError(f"{file}: {error}. Put that right, and run again.") from None


def read_club_names(file: Path) -> OwnNames:
    return read_home_file(file, ("name", "club"), ("name", "club"), _club_names) or {}


def _club_names(table: tables.Table, places: dict[str, int]) -> OwnNames:
    names, clubs = (map(clean_name, table.text(places[c]).to_pylist()) for c in ("name", "club"))
    found: OwnNames = {}
    by_key: dict[str, str] = {}
    for line, name, club in zip(table.places, names, clubs, strict=True):
        if not (name_key(name) and name_key(club)):
            raise RefusedError(f"line {line} needs both a name and a club")
        if name_key(other := by_key.setdefault(name_key(name), club)) != name_key(club):
            raise RefusedError(f"line {line}: {name!r} cannot be both {other} and {club}")
        found[name] = club
    return found
