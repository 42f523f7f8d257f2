"""Chooses the ratings' settings, on seasons up to 2018/19 only.

python -m benchmarks.tune_ratings [HOME]
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

from warehouse import connect
from warehouse.forecasts.history import match_history
from warehouse.model import ratings
from warehouse.model.score_grids import score_grids, summarise

FIRST_JUDGED, LAST_SEEN = 2015, 2018
STEPS = {
    "per_goals": 0.03,
    "per_xg": 0.05,
    "per_on_target": 0.01,
    "per_root_xg": 0.03,
    "per_penalty_xg": 0.08,
    "per_set_piece_xg": 0.08,
    "noise": 0.05,
    "noise_correlation": 0.1,
    "largest_surprise": 0.5,
    "daily_drift": 0.001,
    "level_drift": 0.001,
    "summer_drift": 0.02,
    "skill_correlation": 0.1,
    "promoted_attack": 0.04,
    "promoted_defence": 0.04,
    "promoted_spread": 0.03,
    "sharpening": 0.03,
    "conversion_half_life": 100,
    "goal_trials": 5,
    "low_score_rho": 0.02,
}
# Past these the gains are noise, and the covariances come close to singular.
BOUNDS = {"noise_correlation": 0.6, "skill_correlation": 0.8}


def judge(history: pd.DataFrame, settings: ratings.Settings) -> tuple[float, float]:
    """The ranked probability score, and the log loss of the exact score."""
    expected = np.concatenate(
        [ratings.walk(part, settings)[0] for _, part in history.groupby("league")]
    )
    judged = ((history["season"] >= FIRST_JUDGED) & history["home_goals"].notna()).to_numpy()
    home, away = (history[name][judged].to_numpy(int) for name in ("home_goals", "away_goals"))
    grids = score_grids(expected[judged], settings)
    chances = summarise(expected[judged], grids)
    errors = (chances["home_win_prob"] - (home > away)) ** 2 + (
        chances["away_win_prob"] - (home < away)
    ) ** 2
    return float(errors.mean() / 2), float(-np.log(grids[np.arange(len(home)), home, away]).mean())


def main() -> None:
    history = match_history(connect(*sys.argv[1:2]))
    history = history[history["is_played"] & (history["season"] <= LAST_SEEN)]
    history = history.sort_values("league", kind="stable")

    def loss(settings: ratings.Settings) -> float:
        rps, score_loss = judge(history, settings)
        return rps + score_loss / 8  # results matter most, but the grid must be right too

    best = ratings.Settings()
    lowest, previous = loss(best), None
    while best != previous:
        previous = best
        for name, step in STEPS.items():
            for value in (round(getattr(best, name) + sign * step, 4) for sign in (1, -1)):
                rival = replace(best, **{name: value})
                if (
                    abs(value) <= BOUNDS.get(name, np.inf)
                    and (found := loss(rival)) < lowest - 5e-6
                ):
                    best, lowest = rival, found
                    break
    print(best, "RPS {:.5f}, score log loss {:.5f}".format(*judge(history, best)), sep="\n")


if __name__ == "__main__":
    main()
