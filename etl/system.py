"""All that `etl` does differently on Linux, macOS and Windows.

It may not import `warehouse`, so each has its own `sync` and `replace`.
"""

import os
import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

_TRIES = 20
_MOST_SYNCED_SINGLY = 200


def sync_descriptor(descriptor: int) -> None:
    """Wait until an open file is on the disk. On macOS, fsync leaves it in the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # a network drive does not take this
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync(path: Path, sync_open_file: Callable[[int], None] = sync_descriptor) -> None:
    """Wait until a file or folder is on the disk. Windows syncs only a file open for writing."""
    if sys.platform == "win32" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        sync_open_file(descriptor)
    finally:
        os.close(descriptor)


def replace(source: Path, target: Path) -> None:
    """Move a file over another. Windows refuses while either is being read, so wait a moment."""
    if sys.platform == "win32":
        for _ in range(_TRIES):
            with suppress(PermissionError):
                os.replace(source, target)
                return
            time.sleep(0.1)
    os.replace(source, target)


def sync_all(paths: Collection[Path]) -> None:
    """Wait until these files and folders are on the disk."""
    if sys.platform == "linux" and len(paths) > _MOST_SYNCED_SINGLY:
        os.sync()  # one wait for the whole disk, where a scrape would need 16,000
        return
    for path in paths:
        sync(path, os.fsync)
    if sys.platform == "darwin" and paths:
        sync(next(iter(paths)))  # emptying the drive's cache is slow, and once serves them all
