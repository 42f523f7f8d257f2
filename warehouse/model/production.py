"""The two production models, each as five fold models."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from warehouse.model import Floats, metrics
from warehouse.model.inputs import PRODUCTION
from warehouse.model.splits import FOLDS, Split, by_fold, fold_of
from warehouse.model.trees import Trees

ABOUT = {
    "shotbase": "Our xG: LightGBM on the production inputs",
    "blend": "The production inputs plus Understat's xG",
    "understat": "Understat's own xG",
}


@dataclass(frozen=True)
class FoldModels:
    folds: list[Trees]
    """Number k was fitted without the matches of fold k."""

    def predict(self, shots: pd.DataFrame) -> Floats:
        folds, xg = fold_of(shots["match_id"]), np.empty(len(shots))
        for fold in np.unique(folds):
            xg[folds == fold] = self.folds[fold].predict(shots[folds == fold])
        return xg


def fit_count(holdout: Split | None) -> int:
    return len(PRODUCTION) * (FOLDS + bool(holdout))


def fit(
    shots: pd.DataFrame, holdout: Split | None, on_fit: Callable[[], None]
) -> tuple[dict[str, FoldModels], dict[str, list[dict[str, Any]]]]:
    """The models, and their quality on the held-out season or, failing that, across the folds."""

    def fit_one(inputs: tuple[str, ...], train: pd.DataFrame) -> Trees:
        trees = Trees.fit(train, inputs)
        on_fit()
        return trees

    folds = by_fold(shots)
    split = holdout or folds
    models, xg = {}, {}
    for name, inputs in PRODUCTION.items():
        fit_to = partial(fit_one, inputs)
        models[name] = FoldModels([fit_to(shots[train]) for train, _ in folds.parts])
        if holdout:
            ((train, test),) = holdout.parts
            xg[name] = fit_to(shots[train]).predict(shots[test])
        else:
            xg[name] = models[name].predict(shots)
    tested = shots[split.tested]
    xg["understat"] = tested["understat_xg"].to_numpy()
    return models, metrics.tables(tested, xg, ABOUT, split.name, split.tested_on)
