"""Putting a new DuckDB file in the place of one that readers may have open.

Windows will not replace an open file, but lets one that DuckDB has open be renamed. There a swap
takes three steps:

1. The old file moves aside, to `swap_path`.
2. The draft takes its place.
3. The old file is deleted.

If the process is killed after the first step, readers find the old file where it is, and the next
run moves it back.
"""

import logging
import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from warehouse import system
from warehouse.errors import BusyError
from warehouse.files import is_mid_swap, kept_path, swap_path, wal_of

log = logging.getLogger(__name__)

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
        _move_aside(live, wait_s)
        system.replace(draft, live)
        with suppress(PermissionError):  # the draft is published, so leave this to the next run
            delete_old_files(live)
    system.sync(live.parent)


def _move_aside(live: Path, wait_s: float) -> None:
    deadline = time.monotonic() + max(wait_s, 1)  # a virus scanner's handle soon closes
    while True:
        try:
            return os.rename(live, swap_path(live))
        except PermissionError as error:
            if time.monotonic() >= deadline:
                raise BusyError(
                    f"{live} cannot be replaced ({error.strerror}). A program has it open in a way "
                    "that forbids renaming it, as a backup or a DuckDB older than 1.5 does. Close "
                    "that program. The next run publishes what was fetched."
                ) from None
        time.sleep(0.25)


def undo_unfinished_swap(live: Path) -> None:
    """Move the old file back, if a swap stopped after its first step."""
    if not is_mid_swap(live):
        return
    if live.exists():  # DuckDB makes a file for anyone who connects to a path that has none
        kept = kept_path(live, "made-during-publish")
        system.replace(live, kept)
        with suppress(FileNotFoundError):
            system.replace(wal_of(live), wal_of(kept))
        log.warning(
            "A publish was cut short, and another program then made a new %s. The warehouse is "
            "back in its place, and that program's file is kept as %s.",
            live.name,
            kept,
        )
    system.replace(swap_path(live), live)


def delete_old_files(live: Path) -> None:
    """Delete what finished swaps have moved aside.

    Windows may reserve a deleted file's name until its readers close it. So the file is renamed
    first, which frees `swap_path` for the next swap.
    """
    if swap_path(live).exists():
        system.replace(swap_path(live), live.with_name(f"{_RETIRED}{os.urandom(8).hex()}"))
    for retired in live.parent.glob(_RETIRED + "[0-9a-f]" * 16):
        with suppress(OSError):  # it is already due to go when its last reader leaves
            retired.chmod(stat.S_IREAD | stat.S_IWRITE)  # Windows deletes no read-only file
            retired.unlink()
