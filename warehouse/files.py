"""Writing a file so that a crash leaves the old one or the new one, never a part."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from warehouse import system


def draft_path(target: Path) -> Path:
    """Return the hidden path beside the target at which its replacement is written."""
    return target.with_name(f".{target.name}.part")


def swap_path(target: Path) -> Path:
    """Return the hidden path to which a file moves to make way for its draft."""
    return target.with_name(f".{target.name}.swap")


def is_mid_swap(target: Path) -> bool:
    """Whether the file has moved to `swap_path`, and its draft has not taken its place."""
    if not swap_path(target).exists():
        return False
    return draft_path(target).exists() or not target.exists()


def wal_of(file: Path) -> Path:
    """Return the path of DuckDB's write-ahead log, which has commits not yet in the file."""
    return file.with_name(file.name + ".wal")


def kept_path(database: Path, reason: str) -> Path:
    """Return a path at which to keep a DuckDB file for the user. Its name says why and when."""
    return database.with_name(f"{reason}-{datetime.now(UTC):%Y%m%dT%H%M%S%f}.duckdb")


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
