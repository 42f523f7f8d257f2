"""Writes that leave the old file or the new one, never a part."""

import os
from pathlib import Path


def write_atomically(path: Path, content: bytes, *, durable: bool = True) -> None:
    """`durable` also waits for the disk, so that the file outlives a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = f"{path}.part"
    try:
        with open(draft, "wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    except BaseException:
        Path(draft).unlink(missing_ok=True)
        raise
