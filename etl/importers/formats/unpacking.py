"""Reading a file's bytes, through any compression, within a limit on their size."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from pathlib import Path
from typing import Any

from etl.importers.errors import RefusedError

MAX_BYTES = 500_000_000
"""After decompression. Nine seasons of shots are 80 MB as CSV."""
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open, b"\xfd7z": lzma.open}
_DISK_BLOCK_BYTES = 4096
_PIECE_BYTES = 1 << 20


def read_start(path: Path, size: int) -> bytes:
    """Return up to `size` bytes of the file's content."""
    try:
        with path.open("rb") as file:
            return _unpack(file, size)
    except OSError as error:
        raise RefusedError(f"it cannot be read ({error.strerror})") from None


def read_whole(path: Path, limit: int | None = None) -> bytes:
    """Return the file's content, or refuse it for being over `limit`, by default `MAX_BYTES`."""
    limit = limit or MAX_BYTES
    check_size(path.stat().st_size, limit)
    content = read_start(path, limit + 1)
    check_size(len(content), limit)
    return content


def unpack_whole(download: bytes) -> bytes:
    """Do what `read_whole` does, for a file that is in memory."""
    content = _unpack(io.BufferedReader(io.BytesIO(download)), MAX_BYTES + 1)
    check_size(len(content))
    return content


def _unpack(file: io.BufferedReader, size: int) -> bytes:
    opener = _OPENERS.get(file.peek(3)[:3])
    if opener is None:
        return _read_up_to(file, size)
    try:
        return _read_up_to(opener(file), size)
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        raise RefusedError(f"the compressed file is cut off or damaged ({error})") from None


def _read_up_to(file: io.BufferedIOBase, size: int) -> bytes:
    """Read in pieces. One read makes room for all of `size` first, which is slow on Windows."""
    content = io.BytesIO()
    while piece := file.read(min(_PIECE_BYTES, size - content.tell())):
        content.write(piece)
    return content.getvalue()


def open_zip(file: Path | io.BytesIO) -> zipfile.ZipFile:
    """Open a zip archive that is within the size limit.

    Its members cannot unpack to more than it declares, so the limit is checked at once.
    """
    try:
        opened = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, OSError, ValueError) as error:
        raise RefusedError(f"the zip file is cut off or damaged ({error})") from None
    check_size(sum(max(member.file_size, _DISK_BLOCK_BYTES) for member in opened.infolist()))
    return opened


def check_size(size: int, limit: int | None = None) -> None:
    limit = limit or MAX_BYTES
    if size > limit:
        raise RefusedError(f"it is over the limit of {limit / 1e6:,.0f} MB, after any unpacking")


def decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise RefusedError(
            f"line {line}: the encoding is not UTF-8. Save it as UTF-8 (in Excel, 'CSV UTF-8')"
        ) from None
