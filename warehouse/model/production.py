"""The two production models, each as five fold models."""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from warehouse.model import Floats, Mask, metrics, zone
from warehouse.model.inputs import PRODUCTION
from warehouse.model.splits import FOLDS, Split, by_fold, fold_of
from warehouse.model.trees import Trees, predict_each
from warehouse.pitch import LENGTH_M, WIDTH_M
from warehouse.resources import CORES, FITS_AT_ONCE

_NO_FOLD = -1
ABOUT = {
    "shotbase": "Our xG: LightGBM on the production inputs",
    "blend": "The production inputs plus Understat's xG",
    "understat": "Understat's own xG",
}


@dataclass(frozen=True)
class FoldModels:
    folds: list[Trees]
    """Number k was fitted without the matches of fold k."""
    is_on_linear_metres: bool = False
    """Whether it was fitted on x * 105 and y * 68, as before 0.3.0. It then needs `x` and `y`."""

    def predict(self, shots: pd.DataFrame) -> Floats:
        """Return each shot's xG from the fold without its match, or else the folds' mean."""
        if self.is_on_linear_metres:
            x, y = shots["x"].to_numpy(), shots["y"].to_numpy()
            shots = shots.assign(**zone.position((1 - x) * LENGTH_M, np.abs(y - 0.5) * WIDTH_M))
        has_match, xg = shots["match_id"].notna().to_numpy(), np.empty(len(shots))
        folds = np.full(len(shots), _NO_FOLD)
        folds[has_match] = fold_of(shots["match_id"][has_match].astype(np.int64))
        for fold in np.unique(folds):
            models = self.folds if fold == _NO_FOLD else [self.folds[fold]]
            xg[folds == fold] = np.mean(predict_each(models, shots[folds == fold]), axis=0)
        return xg


def fit_count(holdout: Split | None) -> int:
    return len(PRODUCTION) * (FOLDS + bool(holdout))


def fit(
    shots: pd.DataFrame, holdout: Split | None, on_fit: Callable[[], None]
) -> tuple[dict[str, FoldModels], dict[str, list[dict[str, Any]]]]:
    """Fit the models. Also return their quality on the held-out season, or else on the folds."""
    folds = by_fold(shots)
    split = holdout or folds
    parts = folds.parts + (holdout.parts if holdout else [])
    jobs = [(inputs, train) for inputs in PRODUCTION.values() for train, _ in parts]
    fitted = _fit_all(shots, jobs, on_fit)
    models, xg = {}, {}
    for number, name in enumerate(PRODUCTION):
        own = fitted[number * len(parts) : (number + 1) * len(parts)]
        models[name] = FoldModels(own[:FOLDS])
        judged = own[FOLDS] if holdout else models[name]
        xg[name] = judged.predict(shots[split.tested])
    tested = shots[split.tested]
    xg["understat"] = tested["understat_xg"].to_numpy()
    return models, metrics.tables(tested, xg, ABOUT, split.name, split.tested_on)


def _fit_all(
    shots: pd.DataFrame, jobs: list[tuple[tuple[str, ...], Mask]], on_fit: Callable[[], None]
) -> list[Trees]:
    """Fit a model for each pair of inputs and training rows, several at a time."""

    def fit_one(inputs: tuple[str, ...], train: Mask) -> Trees:
        with threadpool_limits(CORES // FITS_AT_ONCE, "openmp"):
            return Trees.fit(shots, inputs, train)

    fitted = []
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(FITS_AT_ONCE) as pool:
        for trees in pool.map(lambda job: fit_one(*job), jobs):
            fitted.append(trees)
            gc.collect(1)  # LightGBM leaves its matrices in reference cycles
            on_fit()
    return fitted
