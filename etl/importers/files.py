"""Reading a file's bytes within a limit."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from pathlib import Path
from typing import Any

from etl.importers.found import RefusedError

MAX_BYTES = 500_000_000
"""After decompression. Nine seasons of shots are 80 MB as CSV."""
ZIP_START = b"PK\x03\x04"
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open, b"\xfd7z": lzma.open}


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


def open_zip(file: Path | io.BytesIO) -> zipfile.ZipFile:
    """Open a zip archive that is within the size limit.

    Its members cannot unpack to more than it declares, so the limit is checked at once.
    """
    try:
        opened = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, OSError, ValueError) as error:
        raise RefusedError(f"the zip file is cut off or damaged ({error})") from None
    # Each member takes a block on disk, however empty it is.
    check_size(sum(max(member.file_size, 4096) for member in opened.infolist()))
    return opened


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
