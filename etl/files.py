"""Writes that leave the old file or the new one, never a part."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import BinaryIO

_MOST_SYNCED_SINGLY = 200


def write_atomically(path: Path, content: bytes | Iterable[bytes], *, durable: bool = True) -> None:
    """Write the file whole or not at all.

    `durable` also waits for the disk, so that the file outlives a power cut.
    """
    draft = f"{path}.part"
    try:
        with _create(draft) as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    except BaseException:
        Path(draft).unlink(missing_ok=True)
        raise
    if durable:
        sync([path.parent])


def _create(path: str) -> BinaryIO:
    """Open for writing.

    Nearly always the folder is there, and looking first would double the system calls.
    """
    try:
        return open(path, "wb", buffering=1 << 16)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return open(path, "wb")


def sync(paths: Collection[Path]) -> None:
    """Wait until these files and folders are on the disk."""
    if len(paths) > _MOST_SYNCED_SINGLY:
        os.sync()
        return
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
