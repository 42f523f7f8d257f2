"""Fitting on every goal but only some of the misses, each of which stands for several.

A miss from a poor chance teaches little, and most shots are such misses.
"""

import numpy as np
import pandas as pd

from warehouse.model import Floats, Mask

_SHOTS_FOR_FULL_THINNING = 900_000
"""With this many, a miss is kept with the chance that it had of being a goal."""
_LEAST_CHANCE = 0.1
_STEPS = 64


def rough_xg(shots: pd.DataFrame, may_use_understat: bool) -> Floats:
    """It only has to tell good chances from poor ones."""
    if may_use_understat:
        # Doubled, since the blend has fewer trees and so can afford more shots.
        return np.asarray(2 * shots["understat_xg"].to_numpy(float))
    is_header = (shots["body_part"] == "head").to_numpy()
    return np.asarray(shots["angle_rad"].to_numpy(float) / np.where(is_header, 8, 4))


def thin(is_goal: Mask, worth: Floats) -> tuple[Mask, Floats]:
    """Which shots are kept, and how many each kept one stands for. The more shots, the fewer.

    They are taken at even steps, so every run of matches keeps its share.
    """
    chances = (worth * _SHOTS_FOR_FULL_THINNING / len(worth)).clip(_LEAST_CHANCE, 1)
    steps = np.where(is_goal, _STEPS, np.ceil(chances * _STEPS)).astype(np.int64)
    is_kept = np.diff(steps.cumsum() // _STEPS, prepend=0) > 0
    return is_kept, _STEPS / steps[is_kept]
