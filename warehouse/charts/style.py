"""The look of every chart, and the frame of one that stands alone: its title and credit."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import fill
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from warehouse.connection import HomePath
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
    "pdf.fonttype": 42,  # so that text can be selected
    "savefig.dpi": 130,
}
_QUIET = "#555b63"


@contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in another script
        yield


def framed(
    title: str,
    subtitle: str,
    size: tuple[float, float],
    home: HomePath,
    credit: str = "xG: Shotbase",
) -> tuple[Figure, Any]:
    """Return the figure, and the part of it that is left for drawing."""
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
    foot.text(0.988, 0.3, f"{source}. {credit}.", ha="right", size=9, color=_QUIET)
    return figure, body
