"""The record of each import, and of each withdrawal of one."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from etl.errors import EtlError
from etl.files import write_atomically
from etl.system import sync


@dataclass(frozen=True, kw_only=True)
class ImportRecord:
    import_id: int | str
    """A number, or a league and season such as `EPL_2015` for one that `upgrade` recorded."""
    imported_at: datetime
    paths: list[str]
    """The user's files and folders."""
    matches: int
    lists: int
    replaces: bool = False
    """It was made with --replace."""
    files: list[str]
    """The archive files that it brought."""


@dataclass(frozen=True)
class Withdrawal:
    withdrawn: ImportRecord
    withdrawn_at: datetime


_RECORD = TypeAdapter(ImportRecord)
_WITHDRAWAL = TypeAdapter(Withdrawal)
_RECORD_NAME = re.compile(r"(\d+|\w+_\d{4})\.json")


def _record_path(archive: Path, import_id: int | str) -> Path:
    return archive / "imports" / f"{import_id}.json"


def record_paths(archive: Path) -> list[Path]:
    return sorted(path for path in archive.glob("imports/*") if _RECORD_NAME.fullmatch(path.name))


def withdrawal_paths(archive: Path) -> list[Path]:
    return sorted(archive.glob("withdrawn/*/*.json"))


def read_records(archive: Path) -> list[ImportRecord]:
    """Return the imports that have not been withdrawn, oldest first."""
    records = []
    for path in record_paths(archive):
        try:
            records.append(_RECORD.validate_json(path.read_bytes()))
        except ValidationError:
            raise EtlError(
                f"The record of import {path.stem}, {path}, is damaged. Restore it from a backup, "
                "or delete it and import those files again."
            ) from None
    return sorted(records, key=lambda record: record.imported_at)


def write_record(archive: Path, record: ImportRecord) -> None:
    write_atomically(_record_path(archive, record.import_id), _RECORD.dump_json(record, indent=1))


def next_id(archive: Path) -> int:
    """Return the id for a new import. That of a withdrawn one is never used again."""
    used = [*record_paths(archive), *archive.glob("withdrawn/*")]
    return 1 + max((int(path.stem) for path in used if path.stem.isdecimal()), default=0)


def withdrawn_folder(archive: Path, import_id: int | str) -> Path:
    return archive / "withdrawn" / str(import_id)


def withdraw(archive: Path, record: ImportRecord, now: datetime) -> None:
    """Remove an import's record, and move its files aside unless another import has them too."""
    folder = withdrawn_folder(archive, record.import_id)
    note = _WITHDRAWAL.dump_json(Withdrawal(record, now))
    write_atomically(folder / f"{now:%Y%m%dT%H%M%S%f}.json", note)
    _record_path(archive, record.import_id).unlink()
    sync(archive / "imports")
    still_needed = {file for other in read_records(archive) for file in other.files}
    for file in set(record.files) - still_needed:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            (archive / file).replace(folder / file)


def read_withdrawals(archive: Path) -> list[Withdrawal]:
    withdrawals = []
    for path in withdrawal_paths(archive):
        with suppress(ValidationError):
            withdrawals.append(_WITHDRAWAL.validate_json(path.read_bytes()))
    return withdrawals
