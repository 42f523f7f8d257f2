"""Pitches in metres, and shots on them."""

from typing import Any

import pandas as pd
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from mplsoccer import Pitch, VerticalPitch

from warehouse.charts.style import GREY, INK
from warehouse.names import counted
from warehouse.pitch import LENGTH_M, WIDTH_M
from warehouse.xg_sources import XgSource

DEPTH_M = 40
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


def shots_query(condition: str, source: XgSource) -> str:
    """Return a query for the attempts that meet a condition, with what `draw_shots` needs."""
    return f"""
        select season, team, side, x_m(x) as x_m, y_m(y) as y_m, {source.prefix}xg as xg,
            result = 'goal' as is_goal, situation = 'penalty' as is_penalty
        from shots join shot_xg using (shot_id, match_id) where {condition} order by shot_id
    """


def draw_half_pitch_shots(panel: Any, shots: pd.DataFrame, colour: str, scale: float) -> None:
    """Draw the attacking end with these shots. One from further out is shown at its edge."""
    draw_goal_end(panel, DEPTH_M + 1)
    draw_shots(panel, shots["y_m"], shots["x_m"].clip(LENGTH_M - DEPTH_M), shots, colour, scale)


def note_on_far_shots(shots: pd.DataFrame) -> str:
    far = int((shots["x_m"] < LENGTH_M - DEPTH_M).sum())
    return f" {counted(far, 'shot')} from over {DEPTH_M} m, shown at the edge." if far else ""


def totals_in_words(shots: pd.DataFrame) -> str:
    goals = counted(int(shots["is_goal"].sum()), "goal")
    return f"{counted(len(shots), 'shot')}, {goals} and {shots['xg'].sum():.1f} xG"


def draw_shots(
    panel: Any, across: pd.Series, up: pd.Series, shots: pd.DataFrame, colour: str, scale: float
) -> None:
    """Draw the rows of `shots_query`. Goals are filled, and go on top.

    Penalties would hide each other, so they are one diamond, with their count in a corner.
    """
    is_penalty, is_goal = shots["is_penalty"], shots["is_goal"]
    for rows, face, edge in (
        (~is_penalty & ~is_goal, to_rgba(colour, 0.12), to_rgba(colour, 0.7)),
        (~is_penalty & is_goal, colour, "white"),
    ):
        areas = scale * _area(shots["xg"][rows])
        panel.scatter(across[rows], up[rows], areas, color=face, edgecolor=edge, lw=0.8, zorder=4)
    if is_penalty.any():
        scored = int((is_penalty & is_goal).sum())
        spot = across[is_penalty].iloc[0], up[is_penalty].iloc[0]
        panel.scatter(*spot, 90, colour if scored else "white", marker="D", edgecolor=INK, zorder=5)
        words = f"◆ {scored} of {is_penalty.sum()} penalties scored"
        if is_penalty.sum() == 1:
            words = "◆ Penalty scored" if scored else "◇ Penalty missed"
        is_on_the_right = spot[0] > LENGTH_M / 2
        panel.text(
            0.95 if is_on_the_right else 0.05, 0.06, words, transform=panel.transAxes, color=colour,
            size=9, ha="right" if is_on_the_right else "left", zorder=6,
        )  # fmt: skip


def shot_legend(owner: Any, scale: float, **place: Any) -> None:
    """Add the key to the dots below a panel, or where `place` says."""

    def dot(label: str, xg: float, face: str) -> Line2D:
        size = (scale * _area(xg)) ** 0.5
        return Line2D([], [], ls="", marker="o", ms=size, mfc=face, mec=GREY, label=label)

    dots = [dot("Goal", 0.15, INK), dot("No goal", 0.15, "none")]
    dots += [dot(f"xG {xg}", xg, "none") for xg in (0.05, 0.25, 0.75)]
    place = place or {"loc": "upper center", "bbox_to_anchor": (0.5, 0)}
    owner.legend(
        handles=dots, ncols=5, handletextpad=0.6, columnspacing=1.4, borderpad=0.8, **place
    )


def _area(xg: Any) -> Any:
    return 8 + 420 * xg
