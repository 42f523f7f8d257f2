"""The record of each import: when it was made, from what, and which archive files it brought."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from etl.errors import EtlError
from etl.files import write_atomically

IMPORTED = "imported"
"""The archive's folder for imported files. One that no record lists is not loaded."""


@dataclass(frozen=True)
class ImportRecord:
    import_id: int
    imported_at: datetime
    paths: list[str]
    """The user's files and folders."""
    matches: int
    lists: int
    replaces: bool
    """It was made with --replace."""
    files: list[str]


_SHAPE = TypeAdapter(ImportRecord)


def record_path(archive: Path, import_id: int) -> Path:
    return archive / "imports" / f"{import_id}.json"


def read_records(archive: Path) -> list[ImportRecord]:
    """Oldest first."""
    records = []
    for path in (p for p in archive.glob("imports/*.json") if p.stem.isdecimal()):
        try:
            records.append(_SHAPE.validate_json(path.read_bytes()))
        except ValidationError:
            raise EtlError(
                f"The record of import {path.stem}, {path}, is damaged. Restore it from a backup, "
                "or delete it and import those files again."
            ) from None
    return sorted(records, key=lambda record: record.import_id)


def next_id(archive: Path) -> int:
    """The id of a withdrawn import is never used again."""
    used = [*archive.glob("imports/*.json"), *archive.glob("withdrawn/*")]
    return 1 + max((int(path.stem) for path in used if path.stem.isdecimal()), default=0)


def write_record(archive: Path, record: ImportRecord) -> None:
    write_atomically(record_path(archive, record.import_id), _SHAPE.dump_json(record, indent=1))
