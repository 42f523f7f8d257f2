"""Simulating the rest of a double round robin, and ranking each outcome as the league would."""

from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Self

import numpy as np

from warehouse.model import Goals, Ints, Mask
from warehouse.model.ratings import Ratings
from warehouse.model.score_grids import draw_scores

SIMULATIONS = 20_000
SPREAD = 0.7
"""Scales the ratings' uncertainty. Chosen on 2015/16 to 2018/19 by `benchmarks/seasons.py`."""
_DAYS_A_ROUND = 7.5
_BATCH_SIZE = 2000


@dataclass(frozen=True)
class Standing:
    """A season so far. A square array has a row for each home club and a column for each guest."""

    clubs: Ints
    is_to_play: Mask
    home_goals: Goals
    away_goals: Goals
    home_points: Goals
    away_points: Goals
    """All four arrays of goals and points are 0 for a match that has not been played."""
    deducted: Ints
    play_offs: Ints
    """How many play-offs between level clubs each has won."""
    criteria: list[str]
    """What the table is ranked by, in order. sql/core/tie_breaks.sql lists them."""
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
        surely_above, possibly_above_or_itself = least > most[:, None], most >= least[:, None]
        return 1 + surely_above.sum(axis=1), possibly_above_or_itself.sum(axis=1)

    def column_of(self, host: int, guest: int) -> int:
        """Return which column of `Simulations.home_leads` has this match."""
        return int(self.is_to_play[:host].sum() + self.is_to_play[host, :guest].sum())


def _for_each_club(at_home: Goals | Mask, away: Goals | Mask) -> Ints:
    return np.asarray(at_home.sum(axis=1) + away.sum(axis=0))


def _points(scored: Goals | int, conceded: Goals | int) -> Ints:
    return np.asarray(3 * (scored > conceded) + (scored == conceded))


@dataclass(frozen=True)
class Simulations:
    """Each array has a row for each simulation."""

    points: Ints
    positions: Ints
    """This and `points` have a column for each club. The champion's position is 1."""
    home_leads: Goals
    """Home goals less away goals, with a column for each of `np.nonzero(is_to_play)`."""


def simulate(
    standing: Standing, ratings: Ratings, spread: float = SPREAD, count: int = SIMULATIONS
) -> Simulations:
    """Play the rest of the season `count` times, each with its own draw of the ratings.

    With no match left, one batch is enough to settle the ties.
    """
    dice, (hosts, guests) = np.random.default_rng(0), np.nonzero(standing.is_to_play)
    for club in standing.clubs.tolist():
        ratings.place(club)  # which gives a newcomer its first rating
    if len(hosts):
        design = ratings.design(standing.clubs[hosts], standing.clubs[guests])
    else:
        design = np.zeros((0, len(ratings.mean)))
        count = _BATCH_SIZE
    days = _DAYS_A_ROUND * 2 * len(hosts) / len(standing.clubs)
    batches = []
    for done in range(0, count, _BATCH_SIZE):
        states = ratings.draw(dice, min(_BATCH_SIZE, count - done), days, spread)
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
    difference, away_wins = goals - goals.swapaxes(1, 2), (points_away == 3).sum(axis=2)
    total = points.sum(axis=2) - standing.deducted
    scores = {
        "points": total,
        "points_per_game": total / np.maximum(standing.played + standing.matches_left, 1),
        "play_off": np.broadcast_to(standing.play_offs, total.shape),
        "goal_difference": difference.sum(axis=2),
        "goals": goals.sum(axis=2),
        "away_goals": goals_away.sum(axis=2),
        "wins": (home_points == 3).sum(axis=2) + away_wins,
        "away_wins": away_wins,
    }
    head_to_head = {
        "h2h_points": points,
        "h2h_goal_difference": difference,
        "h2h_goals": goals,
        "h2h_away_goals": goals_away,
    }
    if not head_to_head.keys().isdisjoint(standing.criteria):
        earlier = [scores[name] for name in takewhile(scores.__contains__, standing.criteria)]
        is_rival = _rivals_head_to_head(earlier, home_points + away_points > 0)
        scores |= {name: (pairs * is_rival).sum(axis=2) for name, pairs in head_to_head.items()}
    keys = [dice.random(total.shape), *(-scores[name] for name in reversed(standing.criteria))]
    order = np.lexsort(keys)
    for position in standing.decided_by_play_off:
        order = _after_a_play_off(dice, order, position, total, standing.play_offs)
    return total, order.argsort(axis=1) + 1


def _rivals_head_to_head(earlier_scores: list[Ints], is_played: Mask) -> Mask:
    """Mark the pairs of clubs that are level so far, where all the level clubs have met twice."""
    is_tied = np.logical_and.reduce([s[:, :, None] == s[:, None, :] for s in earlier_scores])
    has_not_met = ~is_played & ~np.eye(is_played.shape[-1], dtype=bool)
    has_yet_to_meet_a_rival = (is_tied & has_not_met).any(axis=2)
    group_is_incomplete = (is_tied & has_yet_to_meet_a_rival[:, None, :]).any(axis=2)
    return np.asarray(is_tied & ~group_is_incomplete[:, :, None])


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
