"""Pitches in metres, and shots on them."""

from typing import Any

import pandas as pd
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from mplsoccer import Pitch, VerticalPitch

from warehouse.charts.style import GREY, INK
from warehouse.pitch import LENGTH_M, WIDTH_M

_LOOK = {
    "pitch_type": "custom", "pitch_length": LENGTH_M, "pitch_width": WIDTH_M,
    "line_color": "#555b63", "linewidth": 0.9, "line_zorder": 3, "goal_type": "box",
}  # fmt: skip


def draw_pitch(panel: Any) -> None:
    Pitch(pad_top=1, pad_bottom=1, **_LOOK).draw(ax=panel)


def draw_goal_end(panel: Any, depth_m: float) -> None:
    """Draw the attacking end of a pitch.

    The attack goes up the page, so the attacker's left is the reader's.
    """
    pads = {"pad_bottom": depth_m - LENGTH_M / 2, "pad_left": 1, "pad_right": 1, "pad_top": 3}
    VerticalPitch(half=True, **pads, **_LOOK).draw(ax=panel)


def draw_shots(
    panel: Any, across: Any, up: Any, shots: pd.DataFrame, colour: str, scale: float
) -> None:
    """`shots` has xg and is_goal. Goals are filled, and go on top."""
    goals, areas = shots["is_goal"].to_numpy(bool), scale * _area(shots["xg"].to_numpy(float))
    for rows, face, edge in (
        (~goals, to_rgba(colour, 0.12), to_rgba(colour, 0.7)),
        (goals, colour, "white"),
    ):
        panel.scatter(
            across[rows], up[rows], areas[rows], color=face, edgecolor=edge, linewidth=0.8, zorder=4
        )


def shot_legend(panel: Any, scale: float) -> None:
    def dot(label: str, xg: float, face: str) -> Line2D:
        size = (scale * _area(xg)) ** 0.5
        return Line2D([], [], ls="", marker="o", ms=size, mfc=face, mec=GREY, label=label)

    dots = [dot("Goal", 0.15, INK), dot("No goal", 0.15, "none")]
    dots += [dot(f"xG {xg}", xg, "none") for xg in (0.05, 0.25, 0.75)]
    panel.legend(
        handles=dots,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=5,
        handletextpad=0.6,
        columnspacing=1.4,
        borderpad=0.8,
    )


def _area(xg: Any) -> Any:
    return 8 + 420 * xg
