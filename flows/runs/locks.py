"""One run at a time in a home. The system releases a lock when its holder dies, however it dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from flows.runs.failures import RunError
from warehouse.home import HomeFolder


@contextmanager
def only_one(home: HomeFolder, what: str = "run") -> Iterator[None]:
    """The process that holds the lock may take it again."""
    home.prepare()
    lock = FileLock(home.path / f"{what}.lock", is_singleton=True, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise RunError(
            f"Another Shotbase {what} is already using {home.path}. Wait for it to end, or stop it."
        ) from None
    try:
        yield
    finally:
        lock.release()
