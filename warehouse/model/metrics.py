"""How good a set of xG values is, on shots that the model did not see."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from warehouse.model import Floats

BINS = 10


def losses(goals: Floats, xg: Floats) -> Floats:
    return np.asarray(-np.log(np.where(goals > 0, xg, 1 - xg).clip(1e-9)))


def calibration(tested: pd.DataFrame, xg: Floats) -> pd.DataFrame:
    """Ten bins of equal size. Equal values stay in one bin, so a coarse model has fewer."""
    edges = np.quantile(xg, np.arange(1, BINS) / BINS)
    frame = pd.DataFrame({"xg": xg, "goal": tested["is_goal"].to_numpy(float)})
    return (
        frame.groupby(pd.Index(np.searchsorted(edges, xg) + 1, name="bin"))
        .agg(shots=("xg", "size"), mean_xg=("xg", "mean"), goal_rate=("goal", "mean"))
        .reset_index()
    )


def measure(tested: pd.DataFrame, xg: Floats) -> dict[str, Any]:
    goals = tested["is_goal"].to_numpy(float)
    loss, bins = losses(goals, xg), calibration(tested, xg)
    brier = float(np.mean((xg - goals) ** 2))
    has_both = 0 < goals.sum() < len(goals)
    null_loss = losses(goals, np.full(len(goals), goals.mean())).mean()
    gaps = loss - losses(goals, tested["understat_xg"].to_numpy())
    margin = _margin(gaps, tested["match_id"])
    errors = (bins["mean_xg"] - bins["goal_rate"]).abs()
    return {
        "shots": len(goals),
        "log_loss": float(loss.mean()),
        "brier": brier,
        "rmse": brier**0.5,
        "auc": float(roc_auc_score(goals, xg)) if has_both else None,
        "mcfadden_r2": float(1 - loss.mean() / null_loss) if has_both else None,
        "xg_per_goal": float(xg.sum() / goals.sum()) if goals.any() else None,
        "calibration_error": float(np.average(errors, weights=bins["shots"])),
        "log_loss_gap": float(gaps.mean()),
        "log_loss_gap_low": None if margin is None else float(gaps.mean() - margin),
        "log_loss_gap_high": None if margin is None else float(gaps.mean() + margin),
    }


def _margin(gaps: Floats, match_ids: pd.Series) -> float | None:
    """Half a 95% interval for the mean, from a standard error clustered by match."""
    totals = np.bincount(pd.factorize(match_ids)[0], gaps - gaps.mean())
    if len(totals) < 2:
        return None
    return float(1.96 * np.sqrt((totals**2).sum() * len(totals) / (len(totals) - 1)) / len(gaps))


def tables(
    tested: pd.DataFrame, xg: dict[str, Floats], about: dict[str, str], split: str, tested_on: str
) -> dict[str, list[dict[str, Any]]]:
    """The rows of `model_metrics` and `model_calibration` for these models."""
    return {
        "model_metrics": [
            {"model": name, "split": split, "description": about[name], "tested_on": tested_on}
            | measure(tested, values)
            for name, values in xg.items()
        ],
        "model_calibration": [
            {"model": name, "split": split} | row
            for name, values in xg.items()
            for row in calibration(tested, values).to_dict("records")
        ],
    }
