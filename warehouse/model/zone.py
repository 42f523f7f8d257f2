"""The zone that the models learn from: no wider than the box, and within 40 m of the goal.

From outside it, a cross or a clearance is mostly recorded as a shot only if it goes in, so the
scoring rate there says nothing about a real shot.
"""

import numpy as np
import pandas as pd

from warehouse.model import Floats
from warehouse.pitch import BOX_HALF_WIDTH_M, GOAL_WIDTH_M

FAR_M = 40


def share_inside(shots: pd.DataFrame) -> Floats:
    """How much of the line from the goal's centre to each shot is in the zone. 1 for most."""
    distance, offset = (shots[name].to_numpy(float) for name in ("distance_m", "centre_line_m"))
    return np.asarray(1 / np.maximum(1, np.maximum(distance / FAR_M, offset / BOX_HALF_WIDTH_M)))


def onto_edge(shots: pd.DataFrame, share: Floats) -> pd.DataFrame:
    """Shots from outside the zone, moved along that line to its edge. The others stay."""
    if (share == 1).all():
        return shots
    moved = position(
        shots["goal_line_m"].to_numpy() * share, shots["centre_line_m"].to_numpy() * share
    )
    return shots.assign(**{n: np.where(share < 1, moved[n], shots[n]) for n in moved})


def position(goal_line_m: Floats, centre_line_m: Floats) -> dict[str, Floats]:
    """The features of a place. For real shots, the macros in `sql/macros` give the same."""
    squared = goal_line_m**2 + centre_line_m**2
    angle = np.arctan2(GOAL_WIDTH_M * goal_line_m, squared - (GOAL_WIDTH_M / 2) ** 2)
    return {
        "goal_line_m": goal_line_m,
        "centre_line_m": centre_line_m,
        "distance_m": np.sqrt(squared),
        "angle_rad": angle,
    }
