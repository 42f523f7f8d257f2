"""All that `warehouse` does differently on Linux, macOS and Windows.

It may not import `etl`, so each has its own `sync` and `replace`.
"""

import os
import re
import shlex
import sys
import time
from contextlib import suppress
from pathlib import Path

_TRIES = 20


def _sync_descriptor(descriptor: int) -> None:
    """Wait until an open file is on the disk. On macOS, fsync leaves it in the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # a network drive does not take this
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync(path: Path) -> None:
    """Wait until a file or folder is on the disk. Windows syncs only a file open for writing."""
    if sys.platform == "win32" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        _sync_descriptor(descriptor)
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


def forbidden_character(path: Path) -> str | None:
    """Return a character of the path that this system allows in no name, if there is one."""
    if sys.platform != "win32":
        return None
    found = re.search(r'[<>:"|?*]', str(path).removeprefix(path.anchor))
    return found[0] if found else None


def shell_word(text: object) -> str:
    """Write one argument of a command so that it can be pasted into the user's shell."""
    return powershell_word(str(text)) if sys.platform == "win32" else shlex.quote(str(text))


def powershell_word(text: str) -> str:
    """Quote the text for PowerShell, unless it is plain."""
    if re.fullmatch(r"[A-Za-z0-9_:./\\,-]+", text):
        return text
    # A quote is escaped by doubling it, and PowerShell treats curly quotes as quotes too.
    return "'" + re.sub("(['‘’‚‛])", r"\1\1", text) + "'"
