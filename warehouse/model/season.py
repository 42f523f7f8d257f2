"""Simulating the rest of a double round robin, and ranking each outcome as the league would."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from warehouse.model import Goals, Ints, Mask
from warehouse.model.ratings import Ratings
from warehouse.model.score_grids import draw_scores

SIMULATIONS = 20_000
SPREAD = 0.7
"""Scales the ratings' uncertainty. Chosen on 2015/16 to 2018/19 by `benchmarks/seasons.py`."""
_DAYS_A_ROUND = 7.5
_AT_ONCE = 2000


@dataclass(frozen=True)
class Standing:
    """A season so far. A square array has a row for each home club and a column for each guest."""

    clubs: Ints
    is_to_play: Mask
    home_goals: Goals
    away_goals: Goals
    home_points: Goals
    away_points: Goals
    """With the other three, 0 for a match that has not been played."""
    deducted: Ints
    play_offs: Ints
    """How many play-offs between level clubs each has won."""
    places: list[int]
    places_before_h2h: list[int]
    """The tie-breaks, as in sql/core/tie_breaks.sql."""
    decided_by_play_off: list[int]
    """The positions for which two clubs that are level on points play off."""

    @property
    def is_played(self) -> Mask:
        return np.asarray(self.home_points + self.away_points > 0)

    @property
    def played(self) -> Ints:
        return _for_each_club(self.is_played, self.is_played)

    @property
    def matches_left(self) -> Ints:
        return _for_each_club(self.is_to_play, self.is_to_play)

    @property
    def points(self) -> Ints:
        return _for_each_club(self.home_points, self.away_points) - self.deducted

    def with_result(self, host: int, guest: int, home_goals: int, away_goals: int) -> Self:
        """Return the standing after one more match. The clubs are indexes into `clubs`."""
        values = {
            "is_to_play": False,
            "home_goals": home_goals,
            "away_goals": away_goals,
            "home_points": _points(home_goals, away_goals),
            "away_points": _points(away_goals, home_goals),
        }
        squares = {name: getattr(self, name).copy() for name in values}
        for name, value in values.items():
            squares[name][host, guest] = value
        return replace(self, **squares)

    def possible_positions(self) -> tuple[Ints, Ints]:
        """Return the best and the worst position that each club's points still allow."""
        least = self.points
        most = least + 3 * self.matches_left
        return 1 + (least > most[:, None]).sum(axis=1), (most >= least[:, None]).sum(axis=1)


def _for_each_club(at_home: Goals | Mask, away: Goals | Mask) -> Ints:
    return np.asarray(at_home.sum(axis=1) + away.sum(axis=0))


def _points(scored: Goals | int, conceded: Goals | int) -> Ints:
    return np.asarray(3 * (scored > conceded) + (scored == conceded))


@dataclass(frozen=True)
class Simulations:
    """Each array has a row for each simulation."""

    points: Ints
    positions: Ints
    """With `points`, a column for each club. The champion's position is 1."""
    home_leads: Goals
    """Home goals less away goals, with a column for each of `np.nonzero(is_to_play)`."""


def simulate(
    standing: Standing, ratings: Ratings, spread: float = SPREAD, count: int = SIMULATIONS
) -> Simulations:
    """Play the rest of the season `count` times, each with its own draw of the ratings."""
    dice, (hosts, guests) = np.random.default_rng(0), np.nonzero(standing.is_to_play)
    for club in standing.clubs.tolist():
        ratings.place(club)
    if len(hosts):
        design = ratings.design(standing.clubs[hosts], standing.clubs[guests])
    else:
        design = np.zeros((0, len(ratings.mean)))
        count = _AT_ONCE  # only ties are left to settle
    days = _DAYS_A_ROUND * 2 * len(hosts) / len(standing.clubs)
    batches = []
    for done in range(0, count, _AT_ONCE):
        states = ratings.draw(dice, min(_AT_ONCE, count - done), days, spread)
        expected_home, expected_away = np.split(np.exp(states.T @ design.T), 2, axis=1)
        home, away = draw_scores(dice, expected_home, expected_away, ratings.settings)
        squares = [
            _filled_in(standing.home_goals, hosts, guests, home),
            _filled_in(standing.away_goals, hosts, guests, away),
            _filled_in(standing.home_points, hosts, guests, _points(home, away)),
            _filled_in(standing.away_points, hosts, guests, _points(away, home)),
        ]
        batches.append((*_ranked(dice, standing, *squares), home - away))
    return Simulations(*(np.vstack(parts) for parts in zip(*batches, strict=True)))


def _filled_in(so_far: Goals, hosts: Ints, guests: Ints, simulated: Goals | Ints) -> Goals:
    """Return a copy of a square array for each simulation, with the simulated matches in it."""
    squares = np.repeat(so_far[None], len(simulated), axis=0)
    squares[:, hosts, guests] = simulated
    return squares


def _ranked(
    dice: np.random.Generator,
    standing: Standing,
    home_goals: Goals,
    away_goals: Goals,
    home_points: Goals,
    away_points: Goals,
) -> tuple[Ints, Ints]:
    """Return each club's points and position in each simulation."""
    # From here on, a row is a club and a column its opponent, over both their matches.
    goals_away, points_away = away_goals.swapaxes(1, 2), away_points.swapaxes(1, 2)
    goals, points = home_goals + goals_away, home_points + points_away
    difference, wins_away = goals - goals.swapaxes(1, 2), (points_away == 3).sum(axis=2)
    total = points.sum(axis=2) - standing.deducted
    matches = standing.played + standing.matches_left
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
    order = np.lexsort(keys)
    for position in standing.decided_by_play_off:
        order = _after_a_play_off(dice, order, position, total, standing.play_offs)
    return total, order.argsort(axis=1) + 1


def _after_a_play_off(
    dice: np.random.Generator, order: Ints, position: int, points: Ints, play_offs_won: Ints
) -> Ints:
    """Give an even chance to two level clubs that have yet to play off for a position."""
    rows, upper, lower = np.arange(len(order)), order[:, position - 1], order[:, position]
    is_level = points[rows, upper] == points[rows, lower]
    is_swapped = is_level & (play_offs_won[upper] == 0) & (dice.random(len(order)) < 0.5)
    after = order.copy()
    after[is_swapped, position - 1], after[is_swapped, position] = (
        lower[is_swapped],
        upper[is_swapped],
    )
    return after
