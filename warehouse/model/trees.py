"""One xG model: LightGBM trees that correct a logistic curve.

Starting from the curve needs fewer trees, and holds up on little data.
"""

from dataclasses import dataclass, field
from typing import Any, Self

import lightgbm
import numpy as np
import pandas as pd
from scipy.special import expit, logit

from warehouse.model import Floats, Mask, thinning, zone
from warehouse.model.curve import curve_terms, fit_curve
from warehouse.model.inputs import CATEGORIES
from warehouse.resources import ROWS_AT_ONCE

HALF_LIFE_SEASONS = 6
ROUNDS = 140
BLEND_ROUNDS = 100
LEARNING_RATE = 0.085
BLEND_LEARNING_RATE = 0.06
FULL_ROUNDS_FROM_SHOTS = 200_000
SETTINGS = {
    "objective": "binary",
    "num_leaves": 31,
    "max_depth": 6,
    "min_data_in_leaf": 100,
    "lambda_l2": 20,
    "cat_smooth": 20,
    "feature_fraction": 0.8,
    "extra_trees": True,
    "monotone_constraints_method": "intermediate",
    "bin_construct_sample_cnt": 30_000,
    "seed": 0,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
# Finer bins score better, but by a leak: a few exact offsets are mostly given to goals.
BINS = {"centre_line_m": 16, "bearing": 16}
# The trees may only lower a shot's value as it moves away from the goal.
_SLOPES = {"goal_line_m": -1, "centre_line_m": -1, "distance_m": -1, "angle_rad": 1}
_SLACK = 0.35
"""The curve is flattened by this share, since such trees can make it steeper but not flatter."""
_LEAGUE_SPREAD = 0.1
"""How far a league's log odds are expected to be from the others', before any shot is seen."""


@dataclass(frozen=True)
class Trees:
    inputs: tuple[str, ...]
    categories: dict[str, list[str]]
    last_season: int
    curve: list[float]
    flat_rates: dict[str, float]
    """The xG of each kind of shot that the trees do not value: penalty, and maybe far and wide."""
    booster: lightgbm.Booster
    league_shifts: dict[str, float] = field(default_factory=dict)
    """Added to the log odds. Any other league gets none."""

    @classmethod
    def fit(cls, shots: pd.DataFrame, inputs: tuple[str, ...], train: Mask | bool = True) -> Self:
        """`train` picks the rows to learn from, which spares a copy of them."""
        is_penalty, seasons = shots["is_penalty"].to_numpy(bool), shots["season"].to_numpy()
        rows = np.flatnonzero(train & ~is_penalty & (zone.share_inside(shots) == 1))
        has_league, is_blend = "league" in inputs, "understat_xg" in inputs
        inputs = (*(name for name in inputs if name != "league"), "bearing")
        # Little data supports few trees.
        share = min(1.0, len(rows) / FULL_ROUNDS_FROM_SHOTS) ** 0.75
        last_season = int(seasons[rows].max())
        recency = 0.5 ** ((last_season - seasons[rows]) / HALF_LIFE_SEASONS)
        recency /= recency.mean()
        is_kept, counts = thinning.thin(
            shots["is_goal"].to_numpy(bool)[rows],
            thinning.rough_xg(shots, is_blend)[rows] * recency,
        )
        rest, weights = shots.iloc[rows[is_kept]], recency[is_kept] * counts
        goals = rest["is_goal"].to_numpy(float)
        curve, odds = fit_curve(rest, weights, inputs, last_season)
        shifts = _league_shifts(rest["league"], goals, expit(odds), counts) if has_league else {}
        if not is_blend:
            slack, usual = _SLACK * share, logit((goals.sum() + 1) / (len(rows) + 2))
            curve, odds = (1 - slack) * curve, (1 - slack) * odds + slack * usual
            curve[0] += slack * usual
        categories = {c: sorted(rest[c].dropna().unique()) for c in inputs if c in CATEGORIES}
        data = lightgbm.Dataset(
            _matrix(_columns(rest, inputs), categories),
            goals,
            weight=weights,
            init_score=odds + _shifted(rest, shifts),
            feature_name=list(inputs),
            categorical_feature=list(categories),
        )
        rounds = BLEND_ROUNDS if is_blend else ROUNDS
        settings = SETTINGS | {
            "learning_rate": BLEND_LEARNING_RATE if is_blend else LEARNING_RATE,
            "max_bin_by_feature": [BINS.get(name, 255) for name in inputs],
            "monotone_constraints": [_SLOPES.get(name, 0) for name in inputs],
        }
        booster = lightgbm.train(settings, data, max(5, round(rounds * share)))
        rates = {"penalty": penalty_rate(shots, train)}
        return cls(inputs, categories, last_season, curve.tolist(), rates, booster, shifts)

    def predict(self, shots: pd.DataFrame) -> Floats:
        return predict_each([self], shots)[0]

    def matrix(self, shots: pd.DataFrame) -> Floats:
        """What the booster reads."""
        return _matrix(_columns(shots, self.inputs), self.categories)

    def _log_odds(self, matrix: Floats, terms: Floats) -> Floats:
        # Threads cost more than they save on a few rows.
        threads = 1 if len(matrix) < 1000 else 0
        correction = self.booster.predict(matrix, raw_score=True, num_threads=threads)
        # Summed term by term, so that a shot's value does not depend on its batch.
        odds = np.zeros(len(matrix))
        for term, coefficient in zip(terms.T, self.curve, strict=False):
            odds += coefficient * term
        return np.asarray(odds + correction)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"booster": self.booster.model_to_string()}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        booster = lightgbm.Booster(model_str=saved["booster"])
        fields: dict[str, Any] = saved | {"inputs": tuple(saved["inputs"]), "booster": booster}
        return cls(**fields)


def predict_each(models: list[Trees], shots: pd.DataFrame) -> list[Floats]:
    """For models of the same inputs. On a few shots, preparing those is most of the work.

    A shot from outside the zone gets the odds at the zone's edge, which fall from there with the
    square root of the distance.
    """
    if len(shots) > ROWS_AT_ONCE:
        starts = range(0, len(shots), ROWS_AT_ONCE)
        blocks = [predict_each(models, shots.iloc[s : s + ROWS_AT_ONCE]) for s in starts]
        return [*np.concatenate(blocks, axis=1)]
    inputs, share = models[0].inputs, zone.share_inside(shots)
    kinds = {
        "penalty": shots["is_penalty"].to_numpy(bool),
        "far": shots["distance_m"].to_numpy() > zone.FAR_M,
        "wide": share < 1,
    }
    shots = zone.onto_edge(shots, share)
    columns = _columns(shots, inputs)
    terms = {last: curve_terms(shots, inputs, last) for last in {m.last_season for m in models}}

    def predict(model: Trees) -> Floats:
        odds = model._log_odds(_matrix(columns, model.categories), terms[model.last_season])
        xg = expit(odds + np.log(share) / 2 + _shifted(shots, model.league_shifts))
        return np.select(
            [kinds[kind] for kind in model.flat_rates], [*model.flat_rates.values()], xg
        )

    return [*map(predict, models)]


def penalty_rate(shots: pd.DataFrame, train: Mask | bool = True) -> float:
    """The share of penalties that are scored.

    Three goals in four made-up kicks are added, so that a few real ones cannot give 0 or 1.
    """
    goals = shots["is_goal"][shots["is_penalty"].to_numpy(bool) & train]
    return float((goals.sum() + 3) / (len(goals) + 4))


def _league_shifts(
    leagues: pd.Series, goals: Floats, xg: Floats, counts: Floats
) -> dict[str, float]:
    """What brings each league's xG to its goals, relative to all leagues together."""
    codes, names = pd.factorize(leagues, sort=True)
    surplus = np.bincount(codes, counts * (goals - xg * goals.sum() / (counts @ xg)))
    shifts = surplus / (np.bincount(codes, counts * xg * (1 - xg)) + _LEAGUE_SPREAD**-2)
    return dict(zip(names, shifts.tolist(), strict=True))


def _shifted(shots: pd.DataFrame, shifts: dict[str, float]) -> Floats | float:
    if not shifts:
        return 0.0
    return np.asarray(
        np.array([*shifts.values(), 0])[pd.Index(shifts).get_indexer(shots["league"])]
    )


def _columns(shots: pd.DataFrame, inputs: tuple[str, ...]) -> dict[str, Any]:
    # It is the same all along a line from the goal's centre, so the trees can use it freely.
    shots = shots.assign(bearing=np.arctan2(shots["centre_line_m"], shots["goal_line_m"]))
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
