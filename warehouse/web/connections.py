"""The server's own copy of the latest publish. It stays open, and locks out no one who writes."""

import os
import shutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import duckdb

from warehouse.connection import Connection, attach, published, scratch_folder
from warehouse.current import connect_current

Publish = tuple[int, int, int]
Result = TypeVar("Result")


def _read_published(home: Path, read: Callable[[Path], Result]) -> Result:
    """Call `read` on the published file. Look for it again if a swap has just moved it."""
    try:
        return read(published(home))
    except FileNotFoundError:
        return read(published(home))


def latest_publish(home: Path) -> Publish:
    stat = _read_published(home, Path.stat)
    return stat.st_ino, stat.st_mtime_ns, stat.st_size


class Snapshots:
    def __init__(self, home: Path) -> None:
        self._home, self._lock = home, threading.Lock()
        self._open: tuple[Publish, Connection] | None = None

    def cursor(self) -> Connection:
        """An older copy lasts until its last cursor is closed."""
        with self._lock:
            publish = latest_publish(self._home)
            if not self._open or self._open[0] != publish:
                self._open = publish, self._copy()
            return self._open[1].cursor()

    def _copy(self) -> Connection:
        """The copy is deleted once it is open, so it cannot be left behind."""
        file = scratch_folder() / f"{os.urandom(8).hex()}.duckdb"
        try:
            with connect_current(self._home):
                _read_published(self._home, lambda source: shutil.copyfile(source, file))
            # Requests run side by side, and queries this small only lose by more threads.
            db = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})
            attach(db, file)
        finally:
            file.unlink(missing_ok=True)
        return db
