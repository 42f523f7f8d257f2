"""One xG model: LightGBM trees that correct a logistic curve.

Starting from the curve needs fewer trees, and holds up on little data.
"""

from dataclasses import dataclass
from typing import Any, Self

import lightgbm
import numpy as np
import pandas as pd
from scipy.special import expit

from warehouse.model import Floats, Mask
from warehouse.model.curve import curve_terms, fit_curve
from warehouse.model.inputs import CATEGORIES

HALF_LIFE_SEASONS = 6
ROUNDS = 200
BLEND_ROUNDS = 90
FULL_ROUNDS_FROM_SHOTS = 200_000
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.07,
    "num_leaves": 31,
    "max_depth": 6,
    "min_data_in_leaf": 100,
    "lambda_l2": 20,
    "cat_smooth": 20,
    "feature_fraction": 0.8,
    "extra_trees": True,
    "seed": 0,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
# Finer bins score better, but by a leak: a few exact offsets are mostly given to goals.
BINS = {"centre_line_m": 16}
FAR_M, WIDE_M = 40, 20.16
# Made-up goals and shots, so that a handful of real ones cannot give a rate of 0 or 1.
_PRIORS = {"penalty": (3, 4), "far": (1, 50), "wide": (1, 50)}


@dataclass(frozen=True)
class Trees:
    inputs: tuple[str, ...]
    categories: dict[str, list[str]]
    last_season: int
    curve: list[float]
    flat_rates: dict[str, float]
    booster: lightgbm.Booster

    @classmethod
    def fit(cls, shots: pd.DataFrame, inputs: tuple[str, ...]) -> Self:
        rest = shots[~np.any([*flat_kinds(shots).values()], axis=0)]
        goals = rest["is_goal"].to_numpy(float)
        last_season = int(rest["season"].max())
        weights = 0.5 ** ((last_season - rest["season"].to_numpy()) / HALF_LIFE_SEASONS)
        weights /= weights.mean()
        curve, odds = fit_curve(rest, weights, inputs, last_season)
        categories = {c: sorted(rest[c].dropna().unique()) for c in inputs if c in CATEGORIES}
        data = lightgbm.Dataset(
            _matrix(_columns(rest, inputs), categories),
            goals,
            weight=weights,
            init_score=odds,
            feature_name=list(inputs),
            categorical_feature=list(categories),
        )
        rounds = BLEND_ROUNDS if "understat_xg" in inputs else ROUNDS
        # Little data supports few trees.
        share = min(1.0, len(rest) / FULL_ROUNDS_FROM_SHOTS) ** 0.75
        settings = SETTINGS | {"max_bin_by_feature": [BINS.get(name, 255) for name in inputs]}
        booster = lightgbm.train(settings, data, max(5, round(rounds * share)))
        return cls(inputs, categories, last_season, curve.tolist(), flat_rates(shots), booster)

    def predict(self, shots: pd.DataFrame) -> Floats:
        return predict_each([self], shots)[0]

    def _predict(self, matrix: Floats, terms: Floats, kinds: dict[str, Mask]) -> Floats:
        # Threads cost more than they save on a few rows.
        threads = 1 if len(matrix) < 1000 else 0
        correction = self.booster.predict(matrix, raw_score=True, num_threads=threads)
        # Summed row by row, so that a shot's value does not depend on its batch.
        start = (terms * self.curve).sum(axis=1)
        rates = [self.flat_rates[kind] for kind in kinds]
        return np.select([*kinds.values()], rates, expit(start + correction))

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"booster": self.booster.model_to_string()}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        booster = lightgbm.Booster(model_str=saved["booster"])
        fields: dict[str, Any] = saved | {"inputs": tuple(saved["inputs"]), "booster": booster}
        return cls(**fields)


def predict_each(models: list[Trees], shots: pd.DataFrame) -> list[Floats]:
    """For models of the same inputs. On a few shots, preparing those is most of the work."""
    inputs, kinds = models[0].inputs, flat_kinds(shots)
    columns = _columns(shots, inputs)
    terms = {last: curve_terms(shots, inputs, last) for last in {m.last_season for m in models}}
    return [m._predict(_matrix(columns, m.categories), terms[m.last_season], kinds) for m in models]


def flat_kinds(shots: pd.DataFrame) -> dict[str, Mask]:
    """The shots that get their kind's measured rate, and that the trees never see.

    From far out or wide of the box, a cross or a clearance is mostly recorded as a shot only if it
    goes in. Trees would learn to spot those, and give 0.5 to a ball from the touchline.
    """
    penalty = shots["is_penalty"].to_numpy(bool)
    far = ~penalty & (shots["distance_m"].to_numpy() > FAR_M)
    wide = ~penalty & ~far & (shots["centre_line_m"].to_numpy() > WIDE_M)
    return {"penalty": penalty, "far": far, "wide": wide}


def flat_rates(shots: pd.DataFrame) -> dict[str, float]:
    return {
        kind: float(
            (shots["is_goal"][rows].sum() + _PRIORS[kind][0]) / (rows.sum() + _PRIORS[kind][1])
        )
        for kind, rows in flat_kinds(shots).items()
    }


def _columns(shots: pd.DataFrame, inputs: tuple[str, ...]) -> dict[str, Any]:
    return {
        name: pd.factorize(shots[name])
        if name in CATEGORIES
        else shots[name].to_numpy(float, na_value=np.nan)
        for name in inputs
    }


def _matrix(columns: dict[str, Any], known: dict[str, list[str]]) -> Floats:
    """A category that was never seen counts as missing."""

    def coded(name: str) -> Floats:
        codes, words = columns[name]
        numbers = [known[name].index(word) if word in known[name] else np.nan for word in words]
        return np.asarray(np.array([*numbers, np.nan])[codes])

    return np.column_stack([coded(name) if name in known else columns[name] for name in columns])
