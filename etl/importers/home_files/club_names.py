"""`club_names.csv`, in which the user says which club a name stands for."""

from pathlib import Path

from etl.importers.errors import RefusedError
from etl.importers.formats.table import Table
from etl.importers.home_files.csv_file import Columns, read_home_file
from etl.results.club_finder import OwnNames
from etl.understat.clubs import name_key
from etl.understat.payloads import clean_name

_COLUMNS = ("name", "club")


def read_club_names(file: Path) -> OwnNames:
    return read_home_file(file, _COLUMNS, _COLUMNS, _parse) or {}


def _parse(table: Table, columns: Columns) -> OwnNames:
    names = map(clean_name, table.text(columns["name"]).to_pylist())
    clubs = map(clean_name, table.text(columns["club"]).to_pylist())
    own_names: OwnNames = {}
    club_by_key: dict[str, str] = {}
    for line, name, club in zip(table.row_numbers, names, clubs, strict=True):
        if not name_key(name) or not name_key(club):
            raise RefusedError(f"line {line} needs both a name and a club")
        first_club = club_by_key.setdefault(name_key(name), club)
        if name_key(first_club) != name_key(club):
            raise RefusedError(f"line {line}: {name!r} cannot be both {first_club} and {club}")
        own_names[name] = club
    return own_names
