"""The look of every chart, and the frame of one that stands alone: title, credit and file."""

import hashlib
import io
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill
from typing import Any, BinaryIO

import matplotlib
from matplotlib.figure import Figure

from warehouse.connection import HomePath
from warehouse.files import staged
from warehouse.home import HomeFolder

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, PINK, SKY = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9"
INK, GREY = "#1c2430", "#8a929c"
SCALE = "YlGnBu"
SETTINGS: dict[Any, Any] = {
    "font.size": 10.5,
    "text.parse_math": False,  # names from the data stay text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 11.5,
    "grid.color": "#e6e8eb",
    "legend.frameon": False,
    "lines.markersize": 5,
    "figure.constrained_layout.w_pad": 0.12,
    "savefig.dpi": 130,
}
_QUIET = "#555b63"
_PNG_END_BYTES = 12
_CHECKSUM = re.compile(
    rb"<!-- Shotbase checksum \w{64} -->\n|.{4}tEXtComment\0Shotbase checksum \w{64}.{4}", re.DOTALL
)
_MAKER = "Drawn by Shotbase"


@contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in another script
        yield


def framed(
    title: str, subtitle: str, size: tuple[float, float], home: HomePath
) -> tuple[Figure, Any]:
    """The figure, and the part of it that is left for drawing."""
    width, height = size
    title, subtitle = fill(title, int(width * 7.2)), fill(subtitle, int(width * 12))
    below_title = 0.12 + 0.31 * (1 + title.count("\n"))
    top = below_title + 0.1 + 0.19 * (1 + subtitle.count("\n"))
    figure = Figure((width, height + top), dpi=SETTINGS["savefig.dpi"], layout="constrained")
    parts: Any = figure.subfigures(3, 1, height_ratios=(top, height - 0.3, 0.3))
    head, body, foot = parts
    head.text(0.012, 1 - 0.12 / top, title, va="top", size=16, weight="bold", color=INK)
    head.text(0.012, 1 - below_title / top, subtitle, va="top", color=_QUIET)
    source = "Simulated data" if HomeFolder(home).is_simulated else "Data: Understat"
    foot.text(0.988, 0.3, f"{source}. xG: Shotbase.", ha="right", size=9, color=_QUIET)
    return figure, body


def save(figure: Figure, file: Path) -> None:
    """Save a chart with its own checksum inside, by which an edit shows."""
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
    """Add a checksum as a comment: at the end of an SVG, or as a PNG's last chunk but one."""
    text = f"Shotbase checksum {hashlib.sha256(image).hexdigest()}".encode()
    if not image.startswith(b"\x89PNG"):
        return image + b"<!-- %b -->\n" % text
    data = b"Comment\0" + text
    chunk = len(data).to_bytes(4) + b"tEXt" + data + zlib.crc32(b"tEXt" + data).to_bytes(4)
    return image[:-_PNG_END_BYTES] + chunk + image[-_PNG_END_BYTES:]
