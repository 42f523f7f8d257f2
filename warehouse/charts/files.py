"""Saving a chart with a checksum inside, by which an edit to the file shows."""

import hashlib
import io
import re
import zlib
from pathlib import Path
from typing import BinaryIO

from matplotlib.figure import Figure

from warehouse.charts.style import styled
from warehouse.files import staged

_MAKER = "Drawn by Shotbase"
_PNG_END_BYTES = 12
_CHECKSUM = re.compile(
    rb"<!-- Shotbase checksum \w{64} -->\n|% Shotbase checksum \w{64}\n"
    rb"|.{4}tEXtComment\0Shotbase checksum \w{64}.{4}",
    re.DOTALL,
)


def save(figure: Figure, file: Path) -> None:
    """Save a chart as PNG, SVG or PDF, by the file's ending."""
    image, form = io.BytesIO(), file.suffix[1:].lower()
    write(figure, image, form)
    with staged(file) as draft:
        draft.write_bytes(_with_checksum(image.getvalue()))


def write(figure: Figure, target: Path | BinaryIO, form: str) -> None:
    with styled():
        figure.savefig(
            target, format=form, metadata={"Software" if form == "png" else "Creator": _MAKER}
        )


def is_as_we_saved_it(file: Path) -> bool:
    content = file.read_bytes()
    return content == _with_checksum(_CHECKSUM.sub(b"", content))


def _with_checksum(image: bytes) -> bytes:
    """Add a checksum as a comment: at the end of an SVG or a PDF, or before a PNG's end."""
    text = f"Shotbase checksum {hashlib.sha256(image).hexdigest()}".encode()
    if image.startswith(b"%PDF"):
        return image + b"%% %b\n" % text
    if not image.startswith(b"\x89PNG"):
        return image + b"<!-- %b -->\n" % text
    data = b"Comment\0" + text
    chunk = len(data).to_bytes(4) + b"tEXt" + data + zlib.crc32(b"tEXt" + data).to_bytes(4)
    return image[:-_PNG_END_BYTES] + chunk + image[-_PNG_END_BYTES:]
