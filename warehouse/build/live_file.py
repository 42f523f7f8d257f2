"""The published DuckDB file while a run replaces it: locking, copying and checking it."""

import logging
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import duckdb

from warehouse.connection import Connection, attach, is_damage, open_error
from warehouse.errors import BusyError, DamagedError
from warehouse.files import put_in_place, sync

log = logging.getLogger(__name__)

# BI tools lag behind DuckDB, and a file in the newest format opens in none of them.
WRITER_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "storage_compatibility_version": "v1.4.0",
    "autoinstall_known_extensions": False,
}


def log_of(file: Path) -> Path:
    """Where DuckDB keeps committed changes until it has written them into the file."""
    return file.with_name(file.name + ".wal")


def quoted(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


class LiveFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.reader: Connection | None = None
        """Its lock keeps writers out. None if the file is absent or cannot be opened."""
        self.damage: str | None = None
        self._open = ExitStack()
        self._bytes: BinaryIO | None = None

    @contextmanager
    def held(self, wait_s: float) -> Iterator["LiveFile"]:
        """Lock the file for the block.

        Keep writers out, or what they wrote meanwhile would be lost with the file.
        """
        deadline, has_warned = time.monotonic() + wait_s, False
        with self._open:
            while self.path.exists() and not self.reader and not self.damage:
                try:
                    self._hold()
                except DamagedError as error:
                    self.damage = error.cause
                except BusyError as error:
                    self._release()
                    if time.monotonic() >= deadline:
                        raise BusyError(
                            f"{error} The next run publishes what was fetched."
                        ) from None
                    if not has_warned:
                        log.warning("Waiting up to %.0f seconds. %s", wait_s, error)
                        has_warned = True
                    time.sleep(0.25)
            yield self

    def _hold(self) -> None:
        # Closing any handle on the file drops this process's lock, so this one stays open too.
        self._bytes = self._open.enter_context(self.path.open("rb"))
        reader = self._open.enter_context(duckdb.connect())
        attach(reader, self.path)
        reader.execute("set threads = 2; set memory_limit = '100MB'")  # or it keeps all it reads
        self.reader = reader
        if log_of(self.path).exists():
            self._fold_in_log()

    def _release(self) -> None:
        self._open.close()
        self.reader = None

    def _fold_in_log(self) -> None:
        """Write DuckDB's log into the file.

        A log must be gone before the swap: beside the new file, it would break that.

        Readers' locks keep DuckDB from writing the log into the file, so the file is first replaced
        with an exact copy, which the log fits just as well.
        """
        twin = self.path.with_name(f".{self.path.name}.part")
        self.copy_to(twin)
        put_in_place(twin, self.path)
        self._release()
        try:
            with duckdb.connect(self.path, config=WRITER_CONFIG) as writer:
                writer.execute("checkpoint")
        except duckdb.Error as error:
            raise open_error(self.path, error) from None
        with suppress(FileNotFoundError):
            if not log_of(self.path).stat().st_size:
                log_of(self.path).unlink()

    def copy_to(self, target: Path) -> None:
        assert self._bytes
        self._bytes.seek(0)
        with target.open("wb") as copy:
            shutil.copymode(self.path, target)
            shutil.copyfileobj(self._bytes, copy, 1 << 22)

    def look_for_damage(self) -> None:
        """Set `damage` if a table cannot be read.

        DuckDB checks a block only when it is read, so every table is read.
        """
        assert self.reader
        tables = "select schema_name, table_name from duckdb_tables()"
        try:
            for names in self.reader.execute(tables).fetchall():
                self.reader.execute(
                    f"select max(hash(columns(*))) from {quoted(*names)}"
                ).fetchall()
        except duckdb.Error as error:
            if not is_damage(error):
                raise
            self.damage = str(error).splitlines()[0]

    def keep_as(self, prefix: str) -> Path:
        """Give the file a second name, under which it outlives the swap."""
        place = self.path.with_name(f"{prefix}-{datetime.now(UTC):%Y%m%dT%H%M%S%f}.duckdb")
        self.copy_to(place)
        sync(place)
        with suppress(FileNotFoundError):
            os.replace(log_of(self.path), log_of(place))
        return place
