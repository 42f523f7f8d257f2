"""Putting a new DuckDB file in the place of one that readers may have open.

Windows will not replace an open file, but lets one that DuckDB has open be renamed. There the old
file first steps aside, to `swap_path`. If the process is killed at that moment, readers find the
old file there, and the next run moves it back.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from warehouse import system
from warehouse.errors import BusyError
from warehouse.files import swap_path

_RETIRED = ".retired-"


def swap(draft: Path, live: Path, wait_s: float, close_our_handle: Callable[[], None]) -> None:
    """Publish the draft. `close_our_handle` is called if our own handle may be in the way."""
    system.sync(draft)
    try:
        os.replace(draft, live)
    except PermissionError:
        if not live.exists():
            raise
        close_our_handle()
        _step_aside(live, wait_s)
        try:
            system.replace(draft, live)
        finally:
            finish_swap(live)
    system.sync(live.parent)


def _step_aside(live: Path, wait_s: float) -> None:
    deadline = time.monotonic() + max(wait_s, 1)  # a virus scanner's handle soon closes
    while True:
        try:
            return os.rename(live, swap_path(live))
        except PermissionError as error:
            if time.monotonic() >= deadline:
                raise BusyError(
                    f"{live} cannot be replaced ({error.strerror}). A program has it open in a way "
                    "that forbids renaming it, as a backup or a file viewer may. Close that "
                    "program. The next run publishes what was fetched."
                ) from None
        time.sleep(0.25)


def finish_swap(live: Path) -> None:
    """Move the old file back if no new one has taken its place. Otherwise delete it.

    Its name stays taken while a reader has it open, so it first gets a name of its own.
    """
    aside = swap_path(live)
    if aside.exists():
        retired = live.with_name(f"{_RETIRED}{os.urandom(8).hex()}")
        system.replace(aside, retired if live.exists() else live)
    for retired in live.parent.glob(_RETIRED + "[0-9a-f]" * 16):
        with suppress(OSError):  # it is already due to go when its last reader leaves
            retired.unlink()
