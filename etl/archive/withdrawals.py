"""Listing imports, and withdrawing one. Its files move to `withdrawn/<id>/`."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from etl.archive.catalogue import Entry
from etl.archive.imports import IMPORTED, record_path
from etl.archive.lists import all_listed
from etl.archive.store import Archive
from etl.files import sync, write_atomically


@dataclass(frozen=True)
class Import:
    import_id: str
    """A number. For what 0.1.0 imported, of which it kept no record, a league and season."""
    imported_at: datetime
    matches: int
    lists: int
    paths: list[str]
    files: list[str]


@dataclass(frozen=True)
class Withdrawal:
    withdrawn: Import
    withdrawn_at: datetime


_SHAPE = TypeAdapter(Withdrawal)


def list_imports(archive: Archive) -> list[Import]:
    unrecorded: dict[str, list[Entry]] = defaultdict(list)
    listed = all_listed(archive)
    for file, entry in archive.files.items():
        stamp = entry.stamp
        if stamp.origin == "import" and not file.startswith(IMPORTED):
            place = listed.get(stamp.match_id or -1, stamp)
            unrecorded[f"{place.league}_{place.season}"].append(entry)
    return [_of_format_1(name, unrecorded[name]) for name in sorted(unrecorded)] + [
        Import(str(r.import_id), r.imported_at, r.matches, r.lists, r.paths, r.files)
        for r in archive.imports
    ]


def _of_format_1(name: str, entries: list[Entry]) -> Import:
    first = datetime.fromtimestamp(min(entry.changed_ns for entry in entries) / 1e9, UTC)
    matches = {version.match_id for entry in entries for version in entry.matches}
    lists, files = sum(len(entry.lists) for entry in entries), [entry.file for entry in entries]
    return Import(name, first.replace(tzinfo=None), len(matches), lists, [], files)


def withdraw(archive: Archive, found: Import) -> None:
    """A file that another import also brought stays."""
    import_id = found.import_id
    others = [other for other in list_imports(archive) if other.import_id != import_id]
    folder, now = archive.folder / "withdrawn" / import_id, archive.next_moment()
    write_atomically(
        folder / f"{now:%Y%m%dT%H%M%S%f}.json", _SHAPE.dump_json(Withdrawal(found, now))
    )
    if import_id.isdecimal():
        record_path(archive.folder, int(import_id)).unlink()
        sync([archive.folder / "imports"])
    for file in set(found.files).difference(*(other.files for other in others)):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            (archive.folder / file).replace(folder / file)


def read_withdrawals(archive: Path) -> list[Withdrawal]:
    found = []
    for path in sorted(archive.glob("withdrawn/*/*.json")):
        with suppress(ValidationError):
            found.append(_SHAPE.validate_json(path.read_bytes()))
    return found
