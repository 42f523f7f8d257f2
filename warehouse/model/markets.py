"""The fair price of each of the usual bets on a match, from its grid of scores."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from warehouse.model import Floats, Ints

_TOTALS = np.arange(0.5, 6.75, 0.25)
_HANDICAPS = np.arange(-4, 4.25, 0.25)
_MOST_EXACT_GOALS = 5


class _Bet(NamedTuple):
    market: str
    line: float | None
    side: str
    prob: float
    push_prob: float = 0.0


def price_markets(grid: Floats) -> pd.DataFrame:
    """Return a row for each side of each line. `grid[h, a]` is the chance of the score h-a."""
    home, away = np.meshgrid(np.arange(len(grid)), np.arange(len(grid)), indexing="ij")
    both_score = grid[1:, 1:].sum()
    bets = [
        _Bet("result", None, "home", grid[home > away].sum()),
        _Bet("result", None, "draw", grid[home == away].sum()),
        _Bet("result", None, "away", grid[home < away].sum()),
    ]
    for line in _TOTALS:
        over, push, under = _settle(grid, home + away, line)
        bets += [
            _Bet("totals", line, "over", over, push),
            _Bet("totals", line, "under", under, push),
        ]
    for line in _HANDICAPS:
        home_wins, push, away_wins = _settle(grid, home - away, -line)
        bets.append(_Bet("asian_handicap", line, "home", home_wins, push))
        bets.append(_Bet("asian_handicap", line, "away", away_wins, push))
    bets.append(_Bet("both_to_score", None, "yes", both_score))
    bets.append(_Bet("both_to_score", None, "no", 1 - both_score))
    for score in product(range(_MOST_EXACT_GOALS + 1), repeat=2):
        bets.append(_Bet("exact_score", None, "{}-{}".format(*score), grid[score]))
    is_other = np.maximum(home, away) > _MOST_EXACT_GOALS
    bets.append(_Bet("exact_score", None, "other", grid[is_other].sum()))
    priced = pd.DataFrame(bets)
    return priced.assign(fair_odds=(1 - priced["push_prob"]) / priced["prob"])


def _settle(grid: Floats, count: Ints, line: float) -> tuple[float, float, float]:
    """Return the shares of a stake that are expected to be above a line, on it, and below it.

    A bet on a quarter line is half a stake on each of the two lines beside it.
    """
    is_quarter = line % 0.5 != 0
    lines = (line - 0.25, line + 0.25) if is_quarter else (line,)
    shares = [[grid[count > x].sum(), grid[count == x].sum(), grid[count < x].sum()] for x in lines]
    above, on, below = np.mean(shares, axis=0)
    return above, on, below
