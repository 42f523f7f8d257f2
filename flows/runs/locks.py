"""One run at a time in a home. The system releases a lock when its holder dies, however it dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from flows.runs.failures import RunError
from warehouse.home import HomeFolder

_WAIT_S = 0.5
"""Long enough for `is_held` in another process to let go."""


def lock_path(home: HomeFolder, kind: str) -> Path:
    return home.path / f"{kind}.lock"


@contextmanager
def only_one(home: HomeFolder, kind: str) -> Iterator[None]:
    """Hold the home's lock for a run, an evaluation or a schedule, against threads too."""
    home.prepare()
    lock = FileLock(lock_path(home, kind))
    try:
        lock.acquire(timeout=_WAIT_S)
    except Timeout:
        raise RunError(
            f"Another Shotbase {kind} is already using {home.path}. Wait for it to end, or stop it."
        ) from None
    try:
        yield
    finally:
        lock.release()


def is_held(home: HomeFolder, kind: str) -> bool:
    try:
        with FileLock(lock_path(home, kind), blocking=False):
            return False
    except Timeout:
        return True
    except OSError:  # we may not write in this home, and so cannot tell
        return False
