"""One xG model: LightGBM trees that correct a small logistic curve.

Starting from the curve needs fewer trees, holds up on little data, and keeps values falling with
distance where there are no shots to learn from.
"""

from dataclasses import dataclass
from typing import Any, Self

import lightgbm
import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from warehouse.model import Floats
from warehouse.model.inputs import CATEGORIES

HALF_LIFE_SEASONS = 6
ROUNDS = 200
BLEND_ROUNDS = 150
FULL_ROUNDS_FROM_SHOTS = 200_000
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.07,
    "num_leaves": 31,
    "max_depth": 6,
    "min_data_in_leaf": 100,
    # Finer bins score better, but by a leak: a few exact coordinates are mostly given to goals.
    "max_bin": 255,
    "lambda_l2": 20,
    "cat_smooth": 20,
    "feature_fraction": 0.8,
    "seed": 0,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


@dataclass(frozen=True)
class Trees:
    inputs: tuple[str, ...]
    categories: dict[str, list[str]]
    curve: list[float]
    penalty_prob: float
    booster: lightgbm.Booster

    @classmethod
    def fit(cls, shots: pd.DataFrame, inputs: tuple[str, ...]) -> Self:
        rest = shots[~shots["is_penalty"]]
        goals = rest["is_goal"].to_numpy(float)
        weights = 0.5 ** ((rest["season"].max() - rest["season"].to_numpy()) / HALF_LIFE_SEASONS)
        weights /= weights.mean()
        terms = _curve_terms(rest, inputs)
        logistic = LogisticRegression(solver="newton-cholesky", fit_intercept=False)
        curve = logistic.fit(terms, goals, sample_weight=weights).coef_[0]
        categories = {c: sorted(rest[c].dropna().unique()) for c in inputs if c in CATEGORIES}
        data = lightgbm.Dataset(
            _matrix(rest, inputs, categories),
            goals,
            weight=weights,
            init_score=terms @ curve,
            feature_name=list(inputs),
            categorical_feature=list(categories),
        )
        rounds = BLEND_ROUNDS if "understat_xg" in inputs else ROUNDS
        # Little data supports few trees.
        share = min(1.0, len(rest) / FULL_ROUNDS_FROM_SHOTS) ** 0.75
        booster = lightgbm.train(SETTINGS, data, max(5, round(rounds * share)))
        return cls(inputs, categories, curve.tolist(), penalty_rate(shots), booster)

    def predict(self, shots: pd.DataFrame) -> Floats:
        matrix = _matrix(shots, self.inputs, self.categories)
        # Threads cost more than they save on a few rows.
        threads = 1 if len(shots) < 1000 else 0
        correction = self.booster.predict(matrix, raw_score=True, num_threads=threads)
        # Summed row by row, so that a shot's value does not depend on its batch.
        start = (_curve_terms(shots, self.inputs) * self.curve).cumsum(axis=1)[:, -1]
        return np.where(shots["is_penalty"], self.penalty_prob, expit(start + correction))

    def importance(self) -> dict[str, float]:
        gains = self.booster.feature_importance("gain")
        return dict(zip(self.inputs, map(float, gains), strict=True))

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"booster": self.booster.model_to_string()}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        booster = lightgbm.Booster(model_str=saved["booster"])
        return cls(**saved | {"inputs": tuple(saved["inputs"]), "booster": booster})


def penalty_rate(shots: pd.DataFrame) -> float:
    """Measured, with four made-up kicks so that a handful of real ones cannot give 0 or 1."""
    scored = shots["is_goal"][shots["is_penalty"]]
    return float((scored.sum() + 3) / (len(scored) + 4))


def _matrix(shots: pd.DataFrame, inputs: tuple[str, ...], known: dict[str, list[str]]) -> Floats:
    """A category that was never seen gets -1, which LightGBM treats as missing."""
    return np.column_stack(
        [
            pd.Index(known[name]).get_indexer(shots[name])
            if name in known
            else shots[name].to_numpy(float, na_value=np.nan)
            for name in inputs
        ]
    )


def _curve_terms(shots: pd.DataFrame, inputs: tuple[str, ...]) -> Floats:
    distance, angle = shots["distance_m"].to_numpy(), shots["angle_rad"].to_numpy()
    terms = [np.ones(len(shots)), np.log1p(distance), distance / 30, angle]
    terms += [np.log1p(shots["goal_line_m"].to_numpy()), shots["centre_line_m"].to_numpy() / 20]
    if "body_part" in inputs:
        head = (shots["body_part"] == "head").to_numpy(float)
        terms += [head, head * np.log1p(distance), head * angle]
        terms += [shots["situation"] == s for s in ("from_corner", "set_piece", "direct_freekick")]
    if "last_action" in inputs:
        terms += [shots["last_action"] == a for a in ("cross", "throughball", "rebound", "aerial")]
    if "understat_xg" in inputs:
        terms.append(logit(shots["understat_xg"].to_numpy().clip(0.001, 0.999)))
    return np.column_stack(terms)
