"""The local Prefect server's database, in the working directory: making, upgrading, trimming."""

import asyncio
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

DATABASE = Path("prefect.db")
KEPT_FOR = timedelta(days=90)

_MARK = Path("created")
"""Says which Prefect the database is ready for, and how it was made."""
_QUICK = " quick"
_OLD = Path("prefect-old.db")
_DATED_BY = {
    "flow_run": "created", "log": "created", "artifact": "created",
    "events": "occurred", "event_resources": "occurred",
}  # fmt: skip
_HISTORY = (
    *("flow", "flow_run", "flow_run_state", "task_run", "task_run_state"),
    *("log", "artifact", "artifact_collection"),
)


def prepare(*, is_brief: bool) -> None:
    """Make the database ready for this version of Prefect.

    Prefect's migrations take six seconds, so a brief server starts from its table definitions.

    Such a database cannot be migrated. When that is needed, its runs are copied to a new one.
    """
    ready = version("prefect")
    with FileLock("create.lock"):
        mark = _MARK.read_text() if _MARK.exists() and DATABASE.exists() else None
        if mark is None or not _trimmed():
            _set_aside()
            mark = ready + _QUICK if is_brief else ready
            _create_quickly() if is_brief else _migrate()
        elif mark not in (ready, ready + _QUICK * is_brief):
            if is_quick := mark.endswith(_QUICK):
                _set_aside()
            _migrate()
            if is_quick:
                _copy_history()
            mark = ready
        else:
            return
        _MARK.write_text(mark)


def _set_aside() -> None:
    _MARK.unlink(missing_ok=True)
    for ending in ("", "-wal", "-shm"):
        Path(f"{_OLD}{ending}").unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            Path(f"{DATABASE}{ending}").rename(f"{_OLD}{ending}")


def _migrate() -> None:
    from prefect.server.database import provide_database_interface

    asyncio.run(provide_database_interface().create_db())


def _create_quickly() -> None:
    import sqlalchemy
    from prefect.server.database import provide_database_interface

    definitions = provide_database_interface().Base.metadata
    for table in definitions.tables.values():
        table.indexes = set({index.name: index for index in table.indexes}.values())  # one is twice
    with sqlalchemy.create_engine(f"sqlite:///{DATABASE}").begin() as connection:
        connection.exec_driver_sql("begin")
        definitions.create_all(connection, checkfirst=False)


def _copy_history() -> None:
    with closing(sqlite3.connect(DATABASE)) as db, suppress(sqlite3.Error), db:
        db.execute(f"attach '{_OLD}' as old")
        for table in _HISTORY:
            found = db.execute(f"pragma old.table_info({table})")
            columns = ", ".join(f'"{row[1]}"' for row in found)
            db.execute(f"insert into {table} ({columns}) select {columns} from old.{table}")


def _trimmed() -> bool:
    """Delete old runs, which Prefect does only in a lasting server. False if it is damaged."""
    oldest = datetime.now(UTC) - KEPT_FOR
    for failure in Path("failures").glob("[0-9a-f]" * 32):
        if failure.is_file() and failure.stat().st_mtime < oldest.timestamp():
            failure.unlink()
    try:
        with closing(sqlite3.connect(DATABASE, timeout=30)) as db, db:
            db.execute("pragma foreign_keys = on")
            for table, column in _DATED_BY.items():
                db.execute(f"delete from {table} where {column} < '{oldest:%Y-%m-%d}'")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname in ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"):
            return False
        raise
    return True
