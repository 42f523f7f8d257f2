"""Finding files, and reading their bytes within a limit."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from etl.importers.found import RefusedError

MAX_BYTES = 500_000_000
"""After decompression. Nine seasons of shots are 80 MB as CSV."""
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open, b"\xfd7z": lzma.open}


def walk(paths: Iterable[Path]) -> dict[Path, bool]:
    """Each file once, and whether it was named rather than found in a folder."""
    found: dict[Path, tuple[Path, bool]] = {}
    for path in sorted(paths, key=lambda path: not path.is_dir()):
        for file in _inside(path) if path.is_dir() else [path]:
            found[file.resolve()] = file, file == path
    return dict(sorted(found.values()))


def _inside(folder: Path) -> Iterator[Path]:
    names = {path.name for path in folder.iterdir()}
    if {"home.json", "archive"} <= names:
        names = {"archive"}
    elif "catalogue" in names or (folder.name == "archive" and names & {"matches", "leagues"}):
        names -= {"catalogue", "rejected", "damaged", "imports", "withdrawn"}
    for path in (folder / name for name in names if not name.startswith(".")):
        if not path.is_dir():
            yield path
        elif not path.is_symlink():
            yield from _inside(path)


def read(path: Path, size: int) -> bytes:
    """Up to `size` bytes of the content."""
    try:
        with path.open("rb") as file:
            return unpack(file, size)
    except OSError as error:
        raise RefusedError(f"it cannot be read ({error.strerror})") from None


def unpack(file: io.BufferedReader, size: int) -> bytes:
    """Up to `size` bytes, through gzip, bzip2 or xz where one was used."""
    if not (opener := _OPENERS.get(file.peek(3)[:3])):
        return file.read(size)
    try:
        return bytes(opener(file).read(size))
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        raise RefusedError(f"the compressed file is cut off or damaged ({error})") from None


def read_whole(path: Path, limit: int | None = None) -> bytes:
    check_size(path.stat().st_size, limit)
    content = read(path, (limit or MAX_BYTES) + 1)
    check_size(len(content), limit)
    return content


def check_size(size: int, limit: int | None = None) -> None:
    if size > (limit := limit or MAX_BYTES):
        raise RefusedError(f"it is over the limit of {limit / 1e6:,.0f} MB, after any unpacking")


def decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise RefusedError(
            f"line {line}: the encoding is not UTF-8. Save it as UTF-8 (in Excel, 'CSV UTF-8')"
        ) from None
