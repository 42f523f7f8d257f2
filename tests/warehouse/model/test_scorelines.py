import math
from collections import defaultdict
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies

from warehouse.model import scorelines

# Each shot is (is_home, is_rebound, xg).
matches = strategies.lists(
    strategies.tuples(strategies.booleans(), strategies.booleans(), strategies.floats(0, 1)),
    max_size=7,
)


def frame(shots, match_id=1):
    rows, chains = [], {}
    for number, (is_home, is_rebound, xg) in enumerate(shots, 100 * match_id):
        if not is_rebound or is_home not in chains:
            chains[is_home] = number
        rows.append((match_id, is_home, chains[is_home], False, xg))
    columns = {"match_id": int, "is_home": bool, "chain_id": int, "is_penalty": bool, "xg": float}
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)


def brute_force(shots, own_goal_rate):
    """Every way the shots could go in or not. A chain scores once at most."""
    scores = defaultdict(float)
    own = [math.exp(-own_goal_rate) * own_goal_rate**n / math.factorial(n) for n in range(8)]
    for outcomes in product((False, True), repeat=len(shots)):
        scored = np.array(outcomes, bool)
        chance = np.where(scored, shots["xg"], 1 - shots["xg"]).prod()
        home, away = (
            len({*shots["chain_id"].to_numpy()[scored & (shots["is_home"] == s).to_numpy()]})
            for s in (True, False)
        )
        for (h, p), (a, q) in product(enumerate(own), repeat=2):
            scores[home + h, away + a] += chance * p * q
    return scores


@given(matches, strategies.floats(0, 0.1))
def test_the_grid_equals_brute_force(shots, own_goal_rate):
    shots = frame(shots)
    made = scorelines.from_shots(np.array([1]), shots, shots["xg"].to_numpy(), own_goal_rate)
    grid, truth = made.grid(np.array([0]), np.array([0])), brute_force(shots, own_goal_rate)
    assert grid["prob"].sum() == pytest.approx(1, abs=1e-7)
    cells = zip(grid["home_goals"], grid["away_goals"], strict=True)
    assert grid["prob"].tolist() == pytest.approx([truth[cell] for cell in cells], abs=1e-9)
    summary = made.summary.iloc[0]
    for name, sign in (("home_win_prob", 1), ("draw_prob", 0), ("away_win_prob", -1)):
        assert summary[name] == pytest.approx(
            sum(p for (h, a), p in truth.items() if np.sign(h - a) == sign), abs=1e-9
        )


@given(matches, matches)
def test_a_match_does_not_depend_on_its_batch(first, second):
    alone, both = frame(first), pd.concat([frame(first), frame(second, 2)])
    one = scorelines.from_shots(np.array([1]), alone, alone["xg"].to_numpy(), 0.04)
    two = scorelines.from_shots(np.array([1, 2]), both, both["xg"].to_numpy(), 0.04)
    assert one.summary.iloc[0].tolist() == two.summary.iloc[0].tolist()


def test_a_score_made_of_own_goals_is_still_possible():
    shots = frame([(True, False, 0.3)])
    made = scorelines.from_shots(np.array([1]), shots, shots["xg"].to_numpy(), 0.04)
    grid = made.grid(np.array([1]), np.array([7])).set_index(["home_goals", "away_goals"])
    assert grid.loc[(1, 7), "prob"] > 0


def test_totals():
    shots = frame([(True, False, 0.8), (True, True, 0.5)]).assign(is_penalty=[True, False])
    made = scorelines.from_shots(np.array([1]), shots, shots["xg"].to_numpy(), 0)
    assert made.summary.loc[0, ["home_xg", "home_xg_sum", "home_npxg"]].tolist() == pytest.approx(
        [0.9, 1.3, 0.5]
    )
