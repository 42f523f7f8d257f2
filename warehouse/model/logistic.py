"""Logistic xG models, with standard errors and p-values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit
from statsmodels.discrete.discrete_model import Logit

from warehouse.model import Floats

Selector = Callable[[pd.DataFrame], pd.Series]

SUBSETS: dict[str, Selector] = {
    "all shots": lambda shots: pd.Series(True, shots.index),
    "headers": lambda shots: shots["body_part"] == "head",
    "other shots": lambda shots: shots["body_part"] != "head",
    "open-play foot shots": lambda shots: shots["is_foot"] & (shots["situation"] == "open_play"),
}
_FEWEST_GOALS = 10


def _design(shots: pd.DataFrame, terms: tuple[str, ...]) -> Floats:
    """A term is a column, or a product such as `distance_m * distance_m`."""
    columns = (shots[term.split(" * ")].to_numpy(float).prod(axis=1) for term in terms)
    return np.column_stack([np.ones(len(shots)), *columns])


@dataclass(frozen=True)
class Logistic:
    terms: tuple[str, ...]
    fitted_to: str
    estimates: Floats
    std_errors: Floats
    p_values: Floats
    log_likelihood: float

    @classmethod
    def fit(cls, shots: pd.DataFrame, terms: tuple[str, ...], subset: str = "all shots") -> Self:
        chosen = shots[SUBSETS[subset](shots)]
        if chosen["is_goal"].sum() < _FEWEST_GOALS:
            chosen, subset = shots, f"all shots, for lack of {subset}"
        found = Logit(chosen["is_goal"].to_numpy(float), _design(chosen, terms)).fit(disp=False)
        return cls(terms, subset, found.params, found.bse, found.pvalues, float(found.llf))

    def predict(self, shots: pd.DataFrame) -> Floats:
        return np.asarray(expit(_design(shots, self.terms) @ self.estimates))

    def coefficients(self) -> list[dict[str, Any]]:
        names = ("intercept", *self.terms)
        rows = zip(names, self.estimates, self.std_errors, self.p_values, strict=True)
        keys = ("term", "coefficient", "std_error", "p_value")
        return [dict(zip(keys, row, strict=True), fitted_to=self.fitted_to) for row in rows]


@dataclass(frozen=True)
class Separate:
    """A logistic model for each of some subsets, which between them hold every shot."""

    parts: dict[str, Logistic]

    @classmethod
    def fit(cls, shots: pd.DataFrame, terms: tuple[str, ...], subsets: tuple[str, ...]) -> Self:
        return cls({subset: Logistic.fit(shots, terms, subset) for subset in subsets})

    def predict(self, shots: pd.DataFrame) -> Floats:
        chosen = [SUBSETS[subset](shots) for subset in self.parts]
        return np.select(chosen, [part.predict(shots) for part in self.parts.values()])

    def coefficients(self) -> list[dict[str, Any]]:
        return [row for part in self.parts.values() for row in part.coefficients()]
