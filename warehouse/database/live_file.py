"""The published DuckDB file while a run prepares its replacement: locking, copying, checking."""

import logging
import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import duckdb

from warehouse.connection import Connection, attach, is_damage, open_error, quoted
from warehouse.database.swap import delete_old_files, swap, undo_unfinished_swap
from warehouse.errors import BusyError, DamagedError
from warehouse.files import checksum_of_open, draft_path, kept_path, wal_of
from warehouse.resources import limit_duckdb_memory
from warehouse.system import sync

log = logging.getLogger(__name__)

_WRITER_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    # BI tools lag behind DuckDB, and a file in the newest format opens in none of them.
    "storage_compatibility_version": "v1.4.0",
    "autoinstall_known_extensions": False,
}
_COLUMNS_BY_TABLE = """
    select schema_name, table_name, list(column_name)
    from duckdb_columns() semi join duckdb_tables() using (table_oid)
    where database_name = current_database() group by all
"""
_COLUMNS_SCANNED_AT_ONCE = 16
"""A scan holds a block of each column in memory, and an analyst's table may have hundreds."""


@contextmanager
def open_for_writing(file: Path) -> Iterator[Connection]:
    """Yield a connection to the file. If the block ends well, every commit is in the file."""
    with duckdb.connect(file, config=_WRITER_CONFIG) as db:
        limit_duckdb_memory(db)
        db.execute("set enable_progress_bar = false")
        yield db
        db.execute("checkpoint")


@contextmanager
def hold_live_file(path: Path, wait_s: float) -> Iterator["LiveFile"]:
    """Keep writers out of the published file for the block, since the swap would lose their work.

    A writer that is already there is given `wait_s` seconds to leave. Readers are not disturbed.
    """
    live = LiveFile(path.resolve(), wait_s)
    try:
        live.remove_draft()
        delete_old_files(live.path)
        live.lock()
        yield live
    finally:
        live.unlock()
        live.remove_draft()


class LiveFile:
    """The published file, which may be absent or damaged, and the draft that is to replace it."""

    def __init__(self, path: Path, wait_s: float) -> None:
        self.path, self._wait_s = path, wait_s
        self.draft_path = draft_path(path)
        self.reader: Connection | None = None
        """Its lock keeps writers out. None if the file is absent or cannot be opened."""
        self.damage: str | None = None
        """What DuckDB said of the file, if it is damaged."""
        self._handles = ExitStack()
        self._content: BinaryIO | None = None
        self._changed_ns: int | None = None

    @property
    def sound_reader(self) -> Connection | None:
        """A connection to the file, unless that is absent or known to be damaged."""
        return None if self.damage else self.reader

    def lock(self) -> None:
        """Open the file. That takes two rounds if the first finds a write-ahead log to apply."""
        deadline, has_warned = time.monotonic() + self._wait_s, False
        while self.path.exists() and not self.reader and not self.damage:
            try:
                self._open()
            except DamagedError as error:
                self.damage = error.cause
            except BusyError as error:
                self.unlock()
                if time.monotonic() >= deadline:
                    raise BusyError(f"{error} The next run publishes what was fetched.") from None
                if not has_warned:
                    log.warning("Waiting up to %.0f seconds. %s", self._wait_s, error)
                    has_warned = True
                time.sleep(0.25)
        self._changed_ns = self._last_change()

    def unlock(self) -> None:
        self._handles.close()
        self.reader = self._content = None

    def _open(self) -> None:
        reader = self._handles.enter_context(duckdb.connect())
        attach(reader, self.path)
        # On Linux and macOS, closing any handle on the file drops this process's lock. So every
        # read of its bytes goes through this one handle.
        self._content = self._handles.enter_context(self.path.open("rb"))
        limit_duckdb_memory(reader)
        self.reader = reader
        if wal_of(self.path).exists():
            self._apply_wal()

    def _apply_wal(self) -> None:
        """Write a log that a crashed writer left into the file. The file is unlocked afterwards.

        The log must be gone before the swap, or DuckDB would apply it to the new file. Other
        readers' locks keep DuckDB from applying it, so the file is first replaced with an exact
        copy, which nobody has open.
        """
        self.copy_to(self.draft_path)
        self._swap()
        self.unlock()
        try:
            with open_for_writing(self.path):
                pass
        except duckdb.Error as error:
            raise open_error(self.path, error) from None
        with suppress(FileNotFoundError):
            if wal_of(self.path).stat().st_size == 0:
                wal_of(self.path).unlink()

    def _swap(self) -> None:
        def close_our_handle() -> None:
            if self._content:
                self._content.close()

        swap(self.draft_path, self.path, self._wait_s, close_our_handle)

    def _last_change(self) -> int | None:
        return self.path.stat().st_mtime_ns if self.path.exists() else None

    def checksum(self) -> str | None:
        """Return the file's checksum, or None if the file is absent or cannot be opened."""
        return checksum_of_open(self._content) if self.reader and self._content else None

    def copy_to(self, target: Path) -> None:
        assert self._content
        self._content.seek(0)
        with target.open("wb") as copy:
            target.chmod(self.path.stat().st_mode | stat.S_IWRITE)
            shutil.copyfileobj(self._content, copy)

    def look_for_damage(self) -> None:
        """Read every table, since DuckDB checks a block only then. Set `damage` if one fails."""
        if not self.reader:
            return
        try:
            for schema_name, table, columns in self.reader.execute(_COLUMNS_BY_TABLE).fetchall():
                for start in range(0, len(columns), _COLUMNS_SCANNED_AT_ONCE):
                    some = columns[start : start + _COLUMNS_SCANNED_AT_ONCE]
                    hashes = ", ".join(f"max(hash({quoted(column)}))" for column in some)
                    query = f"select {hashes} from {quoted(schema_name, table)}"
                    self.reader.execute(query).fetchall()
        except duckdb.Error as error:
            if not is_damage(error):
                raise
            self.damage = str(error).splitlines()[0]

    def copy_aside(self) -> None:
        """Keep a copy of the file, with its log, under a name that says why and when."""
        reason = "damaged" if self.damage else "before-rebuild"
        copy = kept_path(self.path, reason)
        if self._content:
            self.copy_to(copy)
        else:  # DuckDB could not open it
            shutil.copy(self.path, copy)
        sync(copy)
        with suppress(FileNotFoundError):
            os.replace(wal_of(self.path), wal_of(copy))
        if self.damage:
            log.warning(
                "The old %s was damaged (%s). It is kept as %s.", self.path.name, self.damage, copy
            )
        else:
            log.warning("The old %s is kept as %s.", self.path.name, copy)

    def replace_with_draft(self) -> None:
        """Publish the draft. Readers keep the old file until they reconnect."""
        had_a_file = self._changed_ns is not None
        if self._last_change() != self._changed_ns or (had_a_file and wal_of(self.path).exists()):
            raise BusyError(f"{self.path} was written to during the run. Run the command again.")
        wal_of(self.path).unlink(missing_ok=True)  # the log of a file that has been deleted
        self._swap()

    def remove_draft(self) -> None:
        undo_unfinished_swap(self.path)  # first, since the draft is the sign that it is unfinished
        self.draft_path.unlink(missing_ok=True)
        wal_of(self.draft_path).unlink(missing_ok=True)
        shutil.rmtree(f"{self.draft_path}.tmp", ignore_errors=True)  # where DuckDB spills
