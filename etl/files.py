"""Writing a file so that a crash leaves the old one or the new one, never a part."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

DRAFT_ENDING = ".part"
_MOST_SYNCED_SINGLY = 200


def write_atomically(path: Path, content: bytes | Iterable[bytes], *, durable: bool = True) -> None:
    """Write the file whole or not at all.

    With `durable`, also wait until it is on the disk, so that it outlives a power cut.
    """
    draft = path.with_name(path.name + DRAFT_ENDING)
    if not path.parent.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    if durable:
        sync([path.parent])


def sync(paths: Collection[Path]) -> None:
    """Wait until these files and folders are on the disk."""
    if len(paths) > _MOST_SYNCED_SINGLY:
        os.sync()  # one wait for the whole disk, where a scrape would need 16,000
        return
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
