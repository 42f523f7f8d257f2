"""The local Prefect server's database, in the working directory: making, upgrading, trimming.

Prefect's migrations take longer than downloading nine seasons does. So a brief server, which lasts
for one command, makes the tables straight from Prefect's definitions. Such a database cannot be
migrated. When that is needed, its runs are copied to one that has been.
"""

import asyncio
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

DATABASE = Path("prefect.db")
KEPT_FOR = timedelta(days=90)

_TESTED_WITHOUT_MIGRATIONS = ("3.9.", "3.10.")
"""Any other version of Prefect gets its own migrations, which are its public interface."""
_MARKER = Path("created")
"""Holds the version of Prefect that the database is for, and then `_UNMIGRATED` if it is so."""
_UNMIGRATED = " quick"
"""Ends the marker of a database whose tables were made without migrations."""
_OLD_DATABASE = Path("prefect-old.db")
_DATE_COLUMNS = {
    "flow_run": "created",
    "log": "created",
    "artifact": "created",
    "events": "occurred",
    "event_resources": "occurred",
}
_HISTORY_TABLES = (
    "flow",
    "flow_run",
    "flow_run_state",
    "task_run",
    "task_run_state",
    "log",
    "artifact",
    "artifact_collection",
)


def prepare(*, is_brief: bool) -> None:
    """Make the database ready for this version of Prefect."""
    installed = version("prefect")
    may_skip_migrations = is_brief and installed.startswith(_TESTED_WITHOUT_MIGRATIONS)
    with FileLock("create.lock"):
        marker = _marker_of_a_sound_database()
        is_unmigrated = marker is not None and marker.endswith(_UNMIGRATED)
        if marker == installed or (marker == installed + _UNMIGRATED and may_skip_migrations):
            return
        if marker is None or is_unmigrated:
            _set_aside()
        if marker is None and may_skip_migrations:
            _create_from_definitions()
            _MARKER.write_text(installed + _UNMIGRATED)
            return
        _migrate()
        if is_unmigrated:
            _copy_history()
        _MARKER.write_text(installed)


def _marker_of_a_sound_database() -> str | None:
    """Trim the database and return its marker. Return None if it is absent or damaged."""
    if not _MARKER.exists() or not DATABASE.exists():
        return None
    try:
        _trim()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname in ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"):
            return None
        raise
    return _MARKER.read_text()


def _set_aside() -> None:
    _MARKER.unlink(missing_ok=True)
    for ending in ("", "-wal", "-shm"):
        Path(f"{_OLD_DATABASE}{ending}").unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            Path(f"{DATABASE}{ending}").rename(f"{_OLD_DATABASE}{ending}")


def _migrate() -> None:
    from prefect.server.database import provide_database_interface

    asyncio.run(provide_database_interface().create_db())


def _create_from_definitions() -> None:
    import sqlalchemy
    from prefect.server.database import provide_database_interface

    definitions = provide_database_interface().Base.metadata
    for table in definitions.tables.values():
        # Prefect defines one index twice.
        table.indexes = set({index.name: index for index in table.indexes}.values())
    engine = sqlalchemy.create_engine(f"sqlite:///{DATABASE}", poolclass=sqlalchemy.NullPool)
    with engine.begin() as connection:
        connection.exec_driver_sql("begin")
        definitions.create_all(connection, checkfirst=False)


def _copy_history() -> None:
    """Copy the runs from the database that was set aside, if its tables still fit."""
    with closing(sqlite3.connect(DATABASE)) as db, suppress(sqlite3.Error), db:
        db.execute(f"attach '{_OLD_DATABASE}' as old")
        for table in _HISTORY_TABLES:
            found = db.execute(f"pragma old.table_info({table})")
            columns = ", ".join(f'"{row[1]}"' for row in found)
            db.execute(f"insert into {table} ({columns}) select {columns} from old.{table}")


def _trim() -> None:
    """Delete old runs, which Prefect does only in a lasting server."""
    oldest = datetime.now(UTC) - KEPT_FOR
    for failure in Path("failures").glob("[0-9a-f]" * 32):
        if failure.is_file() and failure.stat().st_mtime < oldest.timestamp():
            failure.unlink()
    with closing(sqlite3.connect(DATABASE, timeout=30)) as db, db:
        db.execute("pragma foreign_keys = on")
        for table, column in _DATE_COLUMNS.items():
            db.execute(f"delete from {table} where {column} < '{oldest:%Y-%m-%d}'")
