"""The exact distribution of a match's score, from its shots. Nothing is simulated.

Each side's goals are one trial per rebound chain, plus a Poisson number of own goals in its
favour. Sums run left to right, so a match's figures do not depend on the batch it is in.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from warehouse.model import Floats, Ints

_MOST_OWN_GOALS = 12
_NEGLIGIBLE = 1e-8


def poisson(rates: Floats, size: int) -> Floats:
    """The chances of 0 to size - 1, along a new last axis."""
    steps = rates[..., None] / np.arange(1, size)
    first = np.exp(-rates)[..., None]
    return np.concatenate([first, steps], axis=-1).cumprod(axis=-1)


def goal_distribution(chances: Floats, own_goal_rate: float) -> Floats:
    """For each row of chances (padded with zeros), the probability of 0, 1, 2... goals."""
    rows, trials = chances.shape
    goals = np.zeros((trials + _MOST_OWN_GOALS + 1, rows))
    goals[: _MOST_OWN_GOALS + 1] = poisson(np.array([own_goal_rate]), _MOST_OWN_GOALS + 1).T
    for reach, chance in enumerate(chances.T.copy(), _MOST_OWN_GOALS + 1):
        scored = goals[:reach] * chance
        goals[:reach] *= 1 - chance
        goals[1 : reach + 1] += scored
    return goals.T


def _total(values: Floats) -> Floats:
    return values.cumsum(axis=-1)[..., -1]


@dataclass(frozen=True)
class Scorelines:
    summary: pd.DataFrame
    """One row per match, in the order given."""
    home: Floats
    away: Floats

    def grid(self, home_goals: Ints, away_goals: Ints) -> pd.DataFrame:
        """Every score that matters, and always the real one."""
        widths = [
            np.maximum((side[:, ::-1].cumsum(axis=1) > _NEGLIGIBLE).sum(axis=1), real + 1)
            for side, real in ((self.home, home_goals), (self.away, away_goals))
        ]
        size = int(max(widths[0].max(), widths[1].max()))
        home, away = (
            np.pad(side, ((0, 0), (0, size)))[:, :size] for side in (self.home, self.away)
        )
        home_kept, away_kept = (np.arange(size) < width[:, None] for width in widths)
        match, h, a = np.nonzero(home_kept[:, :, None] & away_kept[:, None, :])
        return pd.DataFrame(
            {
                "match_id": self.summary["match_id"].to_numpy()[match],
                "home_goals": h,
                "away_goals": a,
                "prob": home[match, h] * away[match, a],
            }
        )


def from_shots(
    match_ids: Ints, shots: pd.DataFrame, xg: Floats, own_goal_rate: float
) -> Scorelines:
    """`shots` has match_id, is_home, chain_id and is_penalty, in order of play."""
    count = len(match_ids)
    # Sides are numbered home, away, home, away...
    sides = 2 * pd.Index(match_ids).get_indexer(shots["match_id"]) + ~shots["is_home"].to_numpy(
        bool
    )
    chains, chain_ids = pd.factorize(shots["chain_id"])
    side_of_chain = np.zeros(len(chain_ids), np.int64)
    side_of_chain[chains] = sides
    place = pd.Series(side_of_chain).groupby(side_of_chain).cumcount().to_numpy()

    def chances(values: Floats) -> Floats:
        misses = np.ones((2 * count, place.max(initial=0) + 1))
        np.multiply.at(misses, (sides, place[chains]), 1 - values)
        return 1 - misses

    all_chances = chances(xg)
    goals = goal_distribution(all_chances, own_goal_rate)
    home, away = goals[0::2], goals[1::2]
    totals = {
        "xg": _total(all_chances),
        "xg_sum": np.bincount(sides, xg, 2 * count),
        "npxg": _total(chances(np.where(shots["is_penalty"], 0, xg))),
    }
    summary = pd.DataFrame(
        {"match_id": match_ids}
        | {f"home_{name}": values[0::2] for name, values in totals.items()}
        | {f"away_{name}": values[1::2] for name, values in totals.items()}
        | {
            "home_win_prob": _total(home[:, 1:] * away.cumsum(axis=1)[:, :-1]),
            "draw_prob": _total(home * away),
            "away_win_prob": _total(away[:, 1:] * home.cumsum(axis=1)[:, :-1]),
            "likeliest_home_goals": home.argmax(axis=1),
            "likeliest_away_goals": away.argmax(axis=1),
        }
    )
    return Scorelines(summary, home, away)
