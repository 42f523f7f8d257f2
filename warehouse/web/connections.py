"""One open database for the requests that are being answered at the same time."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from warehouse.connection import Connection, published
from warehouse.current import connect_current

Publish = tuple[int, int]


def latest_publish(home: Path) -> Publish:
    stat = published(home).stat()
    return stat.st_ino, stat.st_mtime_ns


class SharedConnections:
    """It is closed with its last request, so that it never locks out an analyst who writes."""

    def __init__(self, home: Path) -> None:
        self._home, self._lock = home, threading.Lock()
        self._open: dict[Publish, Connection] = {}
        self._users: Counter[Publish] = Counter()

    @contextmanager
    def cursor(self) -> Iterator[Connection]:
        with self._lock:
            if (publish := latest_publish(self._home)) not in self._open:
                self._open[publish] = connect_current(self._home)
            cursor = self._open[publish].cursor()
            self._users[publish] += 1
        try:
            yield cursor
        finally:
            with self._lock:
                cursor.close()
                self._users[publish] -= 1
                if not self._users[publish]:
                    self._open.pop(publish).close()
