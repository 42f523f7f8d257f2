"""Ending our child processes when what they depend on is gone, even after a kill -9."""

import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

SCHEDULER_LOCK = "SHOTBASE_INTERNAL_SCHEDULER_LOCK"


def _exit_after(wait: Callable[[], object]) -> None:
    def watch() -> None:
        wait()
        os._exit(1)  # everything that we write is safe against a sudden end

    threading.Thread(target=watch, daemon=True).start()


def end_with_parent() -> None:
    """Exit when the parent does. It holds the other end of standard input, and never writes."""
    # On Windows, a blocked read of descriptor 0 hangs the loading of DLLs, so read a duplicate.
    from_the_parent = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    _exit_after(lambda: os.read(from_the_parent, 1))


def end_with_scheduler() -> None:
    """Exit when the scheduler does.

    Prefect starts scheduled runs, so they watch the lock that `shotbase schedule` holds.
    """
    if path := os.environ.get(SCHEDULER_LOCK):
        _exit_after(lambda: FileLock(path).acquire(poll_interval=0.2))


def end_if_deleted(file: Path) -> None:
    """Exit when this file is deleted."""

    def wait() -> None:
        while file.exists():
            time.sleep(0.5)

    _exit_after(wait)
