"""The pitch in metres, and where each provider's coordinates put its lines.

A provider gives each line a fixed coordinate, whatever the size of the real pitch. So a place is
moved from one frame to another line to line, and in proportion between two lines.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

LENGTH_M, WIDTH_M = 105, 68
GOAL_WIDTH_M, GOAL_AREA_M = 7.32, 5.5
BOX_DEPTH_M, BOX_HALF_WIDTH_M = 16.5, 20.16

Lines = tuple[float, ...]


@dataclass(frozen=True)
class Frame:
    """A system of coordinates, in which the goal that is attacked is at the high end of x."""

    length: float
    width: float
    box_x: float
    spot_x: float
    six_yard_x: float
    box_y: float
    """With the next two, the lower y of a pair of lines that lie either side of the centre."""
    six_yard_y: float
    post_y: float
    starts_at_the_left: bool = False
    """Whether y is 0 at the attacker's left touchline. Otherwise it is 0 at the right one."""

    @property
    def x_lines(self) -> Lines:
        return _mirrored(
            (self.length / 2, self.box_x, self.spot_x, self.six_yard_x, self.length), self.length
        )

    @property
    def y_lines(self) -> Lines:
        return _mirrored((0, self.box_y, self.six_yard_y, self.post_y, self.width / 2), self.width)

    def to(self, other: "Frame", x: Any, y: Any) -> tuple[Any, Any]:
        """Move numbers or arrays into another frame. A place off the pitch goes onto its line."""
        import numpy as np  # slow to import, and the commands that only read SQL do without it

        other_y_lines = other.y_lines
        if self.starts_at_the_left != other.starts_at_the_left:
            other_y_lines = other_y_lines[::-1]
        return np.interp(x, self.x_lines, other.x_lines), np.interp(y, self.y_lines, other_y_lines)


def _mirrored(one_half: Lines, size: float) -> Lines:
    """Return the lines of both halves of the pitch, in order."""
    return tuple(sorted({*one_half, *(round(size - line, 9) for line in one_half)}))


METRES = Frame(LENGTH_M, WIDTH_M, 88.5, 94, 99.5, 13.84, 24.84, 30.34)
UNDERSTAT = Frame(1, 1, 0.83, 0.885, 0.942, 0.211, 0.368, 0.452)
"""The frame of the warehouse's x and y. It is Opta's, divided by 100."""
FRAMES = {
    "understat": UNDERSTAT,
    "opta": Frame(100, 100, 83, 88.5, 94.2, 21.1, 36.8, 45.2),
    "wyscout": Frame(100, 100, 84, 90, 94, 19, 37, 44, starts_at_the_left=True),
    "statsbomb": Frame(120, 80, 102, 108, 114, 18, 30, 36, starts_at_the_left=True),
    "metres": METRES,
}


def _metres_in_sql(value: str, lines: Sequence[float], metres: Sequence[float]) -> str:
    """Return SQL that maps a coordinate to metres, line to line.

    The source keeps 0.83 as 0.82999998. Rounding puts such a shot back on its line.
    """
    cases = []
    for (low, low_m), (high, high_m) in pairwise(zip(lines, metres, strict=True)):
        slope = (high_m - low_m) / (high - low)
        cases.append((low, f"({value} - {low:g}) * {slope:.15e} + {low_m:g}"))
    (_, lowest), *others = cases
    whens = " ".join(f"when {value} >= {low:g} then {mapped}" for low, mapped in reversed(others))
    return f"round(case {whens} else {lowest} end, 5)"


def _from_the_centre(frame: Frame) -> list[float]:
    return [line - frame.width / 2 for line in frame.y_lines if line >= frame.width / 2]


FOR_SQL = {
    "x_m": _metres_in_sql("x::double", UNDERSTAT.x_lines, METRES.x_lines),
    "y_m": _metres_in_sql("y::double", UNDERSTAT.y_lines, METRES.y_lines),
    "goal_line_m": _metres_in_sql(
        "x::double", UNDERSTAT.x_lines, [LENGTH_M - line for line in METRES.x_lines]
    ),
    "centre_line_m": _metres_in_sql(
        "abs(y::double - 0.5)", _from_the_centre(UNDERSTAT), _from_the_centre(METRES)
    ),
    "goal_width_m": GOAL_WIDTH_M,
    "goal_area_m": GOAL_AREA_M,
    "box_depth_m": BOX_DEPTH_M,
    "box_half_width_m": BOX_HALF_WIDTH_M,
}
"""What $x_m and the like stand for in `sql/macros`. The first four are expressions of a macro's
parameters, which must be called x and y. The others are numbers."""
