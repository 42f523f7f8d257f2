"""From the goals that two sides are expected to score to the chance of each score."""

import numpy as np
import pandas as pd

from warehouse.model import Floats
from warehouse.model.scorelines import poisson

GRID_SIZE = 16


def score_grids(expected: Floats, rho: float) -> Floats:
    """Poisson scores, with Dixon and Coles's correction for 0-0, 1-0, 0-1 and 1-1."""
    sides = poisson(expected, GRID_SIZE)
    grids = sides[:, 0, :, None] * sides[:, 1, None, :]
    home, away = expected.T
    correction = [[1 - home * away * rho, 1 + home * rho], [1 + away * rho, 1 - rho + 0 * home]]
    grids[:, :2, :2] *= np.moveaxis(np.array(correction), -1, 0).clip(0.01)
    return np.asarray(grids / grids.sum(axis=(1, 2), keepdims=True))


def summarise(expected: Floats, grids: Floats) -> pd.DataFrame:
    likeliest = np.divmod(grids.reshape(-1, GRID_SIZE**2).argmax(axis=1), GRID_SIZE)
    return pd.DataFrame(
        {
            "home_xg": expected[:, 0],
            "away_xg": expected[:, 1],
            "home_win_prob": np.tril(grids, -1).sum(axis=(1, 2)),
            "draw_prob": np.trace(grids, axis1=1, axis2=2),
            "away_win_prob": np.triu(grids, 1).sum(axis=(1, 2)),
            "likeliest_home_goals": likeliest[0],
            "likeliest_away_goals": likeliest[1],
        }
        | goal_chances(grids)
    ).round(10)  # the last bits vary with the size of the batch


def goal_chances(grids: Floats) -> dict[str, Floats]:
    return {"over_2_5_prob": over(grids, 2.5), "both_score_prob": grids[:, 1:, 1:].sum(axis=(1, 2))}


def over(grids: Floats, line: float) -> Floats:
    goals = np.arange(GRID_SIZE)
    return np.asarray(grids[:, goals[:, None] + goals > line].sum(axis=1))
