"""Every public table and view as a file, in a folder where only an earlier export is replaced."""

import json
from contextlib import ExitStack, suppress
from pathlib import Path

from warehouse.connection import Connection, literal
from warehouse.database import definitions
from warehouse.errors import WarehouseError
from warehouse.files import checksum, staged, write_text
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
            db.execute(f"copy ({_query(db, name, form)}) to {literal(draft)} (format {form})")
            # The old checksum stays, in case this is stopped before the new file is in place.
            record[file.name] = [checksum(draft), *filter(None, [present.get(file)])]
        write_text(folder / _RECORD, json.dumps(record))
    return list(files.values())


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
