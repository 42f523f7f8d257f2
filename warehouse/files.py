"""Writing a file so that a crash leaves the old one or the new one, never a part."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from warehouse import system


def draft_path(target: Path) -> Path:
    """Return the hidden path beside the target at which its replacement is written."""
    return target.with_name(f".{target.name}.part")


def swap_path(target: Path) -> Path:
    """Return where a file is during a swap that has to take two steps. See `database/swap.py`."""
    return target.with_name(f".{target.name}.swap")


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path at which to write a file. It replaces the target if the block ends well."""
    draft = draft_path(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft.unlink(missing_ok=True)
    try:
        yield draft
        put_in_place(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def write_text(target: Path, text: str) -> None:
    with staged(target) as draft:
        draft.write_bytes(text.encode())


def put_in_place(draft: Path, target: Path) -> None:
    """Replace the target with the draft in one step, and wait until that is on the disk."""
    system.sync(draft)
    system.replace(draft, target)
    system.sync(target.parent)


def checksum(path: Path) -> str:
    """Return the file's size and CRC, which are enough to notice that it has been changed."""
    with path.open("rb") as file:
        return checksum_of_open(file)


def checksum_of_open(file: BinaryIO) -> str:
    file.seek(0)
    crc = 0
    while chunk := file.read(1 << 22):
        crc = zlib.crc32(chunk, crc)
    return f"{file.tell()}-{crc:08x}"
