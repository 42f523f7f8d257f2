"""From the goals that two sides are expected to score to the chance of each score."""

import math

import numpy as np
import pandas as pd

from warehouse.model import Floats, Goals
from warehouse.model.ratings import Settings

GRID_SIZE = 16
_HIGHEST_CHANCE = 0.5
"""Of a goal in one trial. No real forecast comes near it, but a wild simulated rating could."""


def score_grids(expected: Floats, settings: Settings) -> Floats:
    """Return a grid of the chance of each score for each pair of expected goals.

    Each side's goals are binomial. Dixon and Coles's correction then moves a little of the chance
    of 1-0 and 0-1 to 0-0 and 1-1, which leaves each side's own goals as they were.
    """
    trials, goals = settings.goal_trials, np.arange(GRID_SIZE)
    chance = _chance_in_a_trial(expected, settings)[..., None]
    ways = np.array([math.comb(trials, count) for count in range(GRID_SIZE)], float)
    sides = ways * chance**goals * (1 - chance) ** (trials - goals)
    grids = sides[:, 0, :, None] * sides[:, 1, None, :]
    moved = -settings.low_score_rho * grids[:, 1, 1]
    grids[:, :2, :2] += moved[:, None, None] * np.array([[1, -1], [-1, 1]])
    grids = grids.clip(0)
    return np.asarray(grids / grids.sum(axis=(1, 2), keepdims=True))


def draw_scores(
    dice: np.random.Generator, home: Floats, away: Floats, settings: Settings
) -> tuple[Goals, Goals]:
    """Draw a score for each pair of expected goals, with the chances of `score_grids`."""
    trials = settings.goal_trials
    home_chance, away_chance = (_chance_in_a_trial(side, settings) for side in (home, away))
    home_goals = dice.binomial(trials, home_chance).astype(np.int8)
    away_goals = dice.binomial(trials, away_chance).astype(np.int8)
    # The correction is the same as turning some 1-0s into 1-1, and some 0-1s into 0-0.
    has_one_goal = home_goals + away_goals == 1
    losers_chance = np.where(home_goals == 1, away_chance, home_chance)[has_one_goal]
    one_goal_over_none = trials * losers_chance / (1 - losers_chance)
    is_level = dice.random(len(losers_chance)) < -settings.low_score_rho * one_goal_over_none
    away_goals[has_one_goal] = np.where(
        is_level, home_goals[has_one_goal], away_goals[has_one_goal]
    )
    return home_goals, away_goals


def _chance_in_a_trial(expected: Floats, settings: Settings) -> Floats:
    return np.minimum(expected / settings.goal_trials, _HIGHEST_CHANCE)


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
