"""Simulating the rest of a double round robin, and ranking each outcome as the league would."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from warehouse.model import Floats, Ints
from warehouse.model.ratings import Ratings

SIMULATIONS = 20_000
SPREAD = 0.7
"""Scales the ratings' uncertainty. Chosen on 2015/16 to 2018/19 by `benchmarks/seasons.py`."""
_DAYS_A_ROUND = 7.5
_AT_ONCE = 2000

Goals = NDArray[np.int8]


@dataclass(frozen=True)
class Standing:
    """A season so far. A square array has a row for each home club and a column for each guest."""

    clubs: Ints
    is_to_play: NDArray[np.bool_]
    home_goals: Goals
    away_goals: Goals
    home_points: Goals
    away_points: Goals
    """With the other three, 0 for a match that has not been played."""
    played: Ints
    deducted: Ints
    play_offs: Ints
    places: list[int]
    places_before_h2h: list[int]
    """The tie-breaks, as in sql/core/tie_breaks.sql."""


def simulate(
    standing: Standing, ratings: Ratings, spread: float = SPREAD, count: int = SIMULATIONS
) -> tuple[Ints, Ints]:
    """Each club's final points and position (from 0), with a row for each simulation."""
    dice, (hosts, guests) = np.random.default_rng(0), np.nonzero(standing.is_to_play)
    for club in standing.clubs.tolist():
        ratings.place(club)
    design = (
        ratings.design(standing.clubs[hosts], standing.clubs[guests])
        if len(hosts)
        else np.zeros((0, len(ratings.mean)))
    )
    days = _DAYS_A_ROUND * 2 * len(hosts) / len(standing.clubs)
    outcomes = []
    for _ in range(0, count, _AT_ONCE) if len(hosts) else [0]:
        states = ratings.draw(dice, _AT_ONCE if len(hosts) else 1, days, spread)
        expected = np.split(np.exp(states.T @ design.T), 2, axis=1)
        home, away = _scores(dice, expected[0], expected[1], ratings.settings.low_score_rho)
        new = (home, away, 3 * (home > away) + (home == away), 3 * (away > home) + (home == away))
        squares = []
        for so_far, values in zip(
            (standing.home_goals, standing.away_goals, standing.home_points, standing.away_points),
            new,
            strict=True,
        ):
            squares.append(np.repeat(so_far[None], len(home), axis=0))
            squares[-1][:, hosts, guests] = values
        outcomes.append(_ranked(dice, standing, *squares))
    return np.vstack([points for points, _ in outcomes]), np.vstack(
        [places for _, places in outcomes]
    )


def _scores(
    dice: np.random.Generator, home: Floats, away: Floats, rho: float
) -> tuple[Goals, Goals]:
    """Dixon and Coles's correction is the same as turning some 1-0s to 1-1, and 0-1s to 0-0."""
    scored, conceded = dice.poisson(home).astype(np.int8), dice.poisson(away).astype(np.int8)
    is_level = (scored + conceded == 1) & (
        dice.random(home.shape) < -rho * np.where(scored, away, home)
    )
    return scored, np.where(is_level, scored, conceded)


def _ranked(
    dice: np.random.Generator,
    standing: Standing,
    home_goals: Goals,
    away_goals: Goals,
    home_points: Goals,
    away_points: Goals,
) -> tuple[Ints, Ints]:
    # From here on, a row is a club and a column its opponent, over both their matches.
    goals_away, points_away = away_goals.swapaxes(1, 2), away_points.swapaxes(1, 2)
    goals, points = home_goals + goals_away, home_points + points_away
    difference, wins_away = goals - goals.swapaxes(1, 2), (points_away == 3).sum(axis=2)
    total = points.sum(axis=2) - standing.deducted
    matches = standing.played + standing.is_to_play.sum(axis=0) + standing.is_to_play.sum(axis=1)
    scores = [
        *(total, total / np.maximum(matches, 1), np.broadcast_to(standing.play_offs, total.shape)),
        *(difference.sum(axis=2), goals.sum(axis=2), goals_away.sum(axis=2)),
        *((home_points == 3).sum(axis=2) + wins_away, wins_away),
    ]
    level = (scores[place - 1] for place in standing.places_before_h2h)
    is_tied = np.logical_and.reduce([score[:, :, None] == score[:, None, :] for score in level])
    # Head-to-head counts only if the tied clubs have all met twice. A played match gives points.
    has_not_met = (home_points + away_points == 0) & ~np.eye(len(standing.clubs), dtype=bool)
    is_tied &= ~(is_tied & (is_tied & has_not_met).any(axis=2)[:, None, :]).any(axis=2)[:, :, None]
    scores += [(pairs * is_tied).sum(axis=2) for pairs in (points, difference, goals, goals_away)]
    keys = [dice.random(total.shape), *(-scores[place - 1] for place in reversed(standing.places))]
    return total, np.lexsort(keys).argsort(axis=1)
