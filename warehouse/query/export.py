"""Every public table and view as a file, in a folder where only an earlier export is replaced."""

import json
from contextlib import ExitStack, suppress
from pathlib import Path

from warehouse import system
from warehouse.connection import Connection, literal
from warehouse.database import definitions
from warehouse.errors import WarehouseError
from warehouse.files import checksum, staged, swap_path, write_text
from warehouse.query.spreadsheets import FORMULA_START
from warehouse.upgrade import files_of_an_unrecorded_export

_RECORD = ".shotbase-export.json"
"""For each file that an export has written here, the checksums that it may have."""


def export(db: Connection, folder: Path, form: str) -> list[Path]:
    """Write the files, and return their paths.

    One connection reads one publish, so the files agree with each other.
    """
    files = {name: folder / f"{name}.{form}" for name in definitions.public_tables_and_views()}
    record = _read_record(folder)
    for file in files_of_an_unrecorded_export(folder, form):
        record.setdefault(file.name, [checksum(file)])
    present = {
        f: checksum(f) if f.is_file() else ""
        for f in files.values()
        if f.exists() or f.is_symlink()
    }
    for file, found in present.items():
        if file.is_symlink() or found not in record.get(file.name, ()):
            raise WarehouseError(
                f"{file} is not as an earlier export left it, so nothing was written. "
                "Move it, or export to another folder."
            )
    with ExitStack() as drafts:
        for name, file in files.items():
            draft = drafts.enter_context(staged(file))
            target = literal(draft.absolute())  # or DuckDB alone would expand a leading ~
            db.execute(f"copy ({_query(db, name, form)}) to {target} (format {form})")
            # The old checksum stays, in case this is stopped before the new file is in place.
            record[file.name] = [checksum(draft), *filter(None, [present.get(file)])]
        write_text(folder / _RECORD, json.dumps(record))
        _move_all_aside(list(present))
    for file in files.values():
        swap_path(file).unlink(missing_ok=True)
    return list(files.values())


def _move_all_aside(old_files: list[Path]) -> None:
    """Move all of an earlier export out of the way, or none, so that two are never mixed."""
    moved: list[Path] = []
    for file in old_files:
        try:
            system.replace(file, swap_path(file))
        except OSError as error:
            for earlier in moved:
                system.replace(swap_path(earlier), earlier)
            raise WarehouseError(
                f"{file} cannot be replaced ({error.strerror}), so the earlier export is left as "
                "it was. Close any program that has the file open, or export to another folder."
            ) from None
        moved.append(file)


def _query(db: Connection, name: str, form: str) -> str:
    columns = [
        f"""regexp_replace("{column}", {literal(FORMULA_START)}, '''\\1') as "{column}" """
        if form == "csv" and kind == "VARCHAR"
        else f'"{column}"'
        for column, kind, *_ in db.execute(f"describe {name}").fetchall()
    ]
    return f"select {', '.join(columns)} from {name}"


def _read_record(folder: Path) -> dict[str, list[str]]:
    with suppress(FileNotFoundError, ValueError, TypeError):
        return dict(json.loads((folder / _RECORD).read_bytes()))
    return {}
