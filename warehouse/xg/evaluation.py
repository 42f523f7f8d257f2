"""Trying every rung of the ladder on the same held-out shots."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from warehouse.connection import Connection
from warehouse.errors import TooFewShotsError
from warehouse.model import Floats, ladder, metrics, splits
from warehouse.model.logistic import Logistic, Separate
from warehouse.model.network import Network
from warehouse.progress import Tracker
from warehouse.xg import training
from warehouse.xg.attempts import reliable_attempts
from warehouse.xg.store import Tables


@dataclass(frozen=True)
class Evaluation:
    split: splits.Split
    shots: pd.DataFrame
    xg: dict[str, Floats]
    """Each rung's values for the tested shots."""
    models: dict[str, ladder.Fitted]
    """Each rung's fitted model. With folds, it is the first fold's."""
    tables: Tables

    @property
    def tested(self) -> pd.DataFrame:
        return self.shots[self.split.tested]

    @property
    def importance(self) -> dict[str, float]:
        """How much each input matters to our own model."""
        _, first_test = self.split.parts[0]
        return ladder.importance(self.models["shotbase"], self.shots[first_test])

    def files(self) -> dict[str, Any]:
        """Return what is saved beside the model, by file name: the tables, and each network."""
        files: dict[str, Any] = {"tables": self.tables}
        for name, model in self.models.items():
            if isinstance(model, Network):
                files[name] = asdict(model)
        return files


def evaluate(db: Connection, split_name: str, track: Tracker) -> Evaluation:
    """Fit and test every rung. `split_name` is holdout, folds, or a percentage of the matches."""
    shots = reliable_attempts(db, "*")
    split = _choose_split(db, shots, split_name)
    xg, models, coefficients = {}, {}, []
    with track("Fitting the ladder", len(ladder.RUNGS)) as step:
        for rung in ladder.RUNGS:
            xg[rung.name], fitted = ladder.try_rung(rung, shots, split)
            models[rung.name] = fitted[0]
            coefficients += _coefficients(rung.name, split, fitted)
            step()
    about = {rung.name: rung.about for rung in ladder.RUNGS}
    tables = metrics.tables(shots[split.tested], xg, about, split.name, split.tested_on)
    return Evaluation(split, shots, xg, models, tables | {"model_coefficients": coefficients})


def _choose_split(db: Connection, shots: pd.DataFrame, name: str) -> splits.Split:
    if name == "holdout":
        return training.holdout(db, shots) or splits.by_fold(shots)
    if name == "folds":
        return splits.by_fold(shots)
    split = splits.by_share(shots, int(name.rstrip("%")))
    if not shots["is_goal"][split.tested].any():
        raise TooFewShotsError(f"There is no goal in {split.tested_on}. Choose a larger share.")
    return split


def _coefficients(
    name: str, split: splits.Split, fitted: list[ladder.Fitted]
) -> list[dict[str, Any]]:
    """Return a rung's rows of `model_coefficients`. Only the logistic models have any."""
    rows = []
    for fold, model in enumerate(fitted):
        if isinstance(model, Logistic | Separate):
            left_out = f", without fold {fold}" if len(fitted) > 1 else ""
            rows += [
                row | {"model": name, "split": split.name, "fitted_to": row["fitted_to"] + left_out}
                for row in model.coefficients()
            ]
    return rows
