"""The xG models that `shotbase evaluate` compares, from the simplest up."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
import pandas as pd

from warehouse.model import Floats, inputs, rates
from warehouse.model.logistic import Logistic, Separate
from warehouse.model.metrics import losses
from warehouse.model.network import Network
from warehouse.model.production import ABOUT
from warehouse.model.splits import Split
from warehouse.model.trees import Trees


class Fitted(Protocol):
    def predict(self, shots: pd.DataFrame) -> Floats: ...


@dataclass(frozen=True)
class Rung:
    name: str
    about: str
    fit: Callable[[pd.DataFrame], Fitted]


class _Understat:
    def predict(self, shots: pd.DataFrame) -> Floats:
        return np.asarray(shots["understat_xg"])


def _rate(grouping: rates.Grouping) -> Callable[[pd.DataFrame], Fitted]:
    return partial(rates.Rates.fit, grouping=grouping)


def _logistic(*terms: str, on: str = "all shots") -> Callable[[pd.DataFrame], Fitted]:
    return partial(Logistic.fit, terms=terms, subset=on)


def _trees_up_to(last_group: str) -> Callable[[pd.DataFrame], Fitted]:
    groups = list(inputs.GROUPS)
    return partial(Trees.fit, inputs=inputs.of_groups(*groups[: groups.index(last_group) + 1]))


D, A, X, C = "distance_m", "angle_rad", "goal_line_m", "centre_line_m"

RUNGS = (
    Rung("constant", "Every shot equal", _rate(rates.all_alike)),
    Rung("buckets", "In or outside the box, head or foot", _rate(rates.box_and_head)),
    Rung("grid", "Scoring rate on a 2 m grid", _rate(rates.pitch_cell)),
    Rung("angle", "Logistic: angle", _logistic(A)),
    Rung("distance", "Logistic: distance", _logistic(D)),
    Rung("distance_squared", "Logistic: distance and its square", _logistic(D, f"{D} * {D}")),
    Rung("distance_angle", "Logistic: distance and angle", _logistic(D, A)),
    Rung(
        "seven_terms",
        "Logistic: seven terms of position",
        _logistic(A, D, X, C, f"{X} * {X}", f"{C} * {C}", f"{A} * {X}"),
    ),
    Rung(
        "headers_apart",
        "Distance and angle, headers apart",
        partial(Separate.fit, terms=(D, A), subsets=("headers", "other shots")),
    ),
    Rung(
        "open_play_foot",
        "Distance and angle, fitted on open-play foot shots",
        _logistic(D, A, on="open-play foot shots"),
    ),
    Rung("neural_net", "Neural net: position, foot and five flags", Network.fit),
    Rung("trees_position", "LightGBM: position; penalties known", _trees_up_to("position")),
    Rung("trees_situation", "LightGBM: + situation, body part, season", _trees_up_to("situation")),
    Rung("trees_last_action", "LightGBM: + last action", _trees_up_to("last_action")),
    Rung("trees_foot", "LightGBM: + stronger foot", _trees_up_to("foot")),
    Rung("trees_move", "LightGBM: + earlier shots in the move", _trees_up_to("move")),
    Rung("trees_context", "LightGBM: + match context", _trees_up_to("context")),
    Rung("shotbase", ABOUT["shotbase"], partial(Trees.fit, inputs=inputs.SHOTBASE)),
    Rung("understat", ABOUT["understat"], lambda _: _Understat()),
    Rung("blend", ABOUT["blend"], partial(Trees.fit, inputs=inputs.BLEND)),
)


def try_rung(rung: Rung, shots: pd.DataFrame, split: Split) -> tuple[Floats, list[Fitted]]:
    """Its xG for the tested rows, in order, and its model for each part of the split."""
    xg, models = np.full(len(shots), np.nan), []
    for train, test in split.parts:
        models.append(rung.fit(shots[train]))
        xg[test] = models[-1].predict(shots[test].drop(columns="is_goal"))
    return xg[split.tested], models


_IMPORTANCE_GROUPS = {
    "Position": inputs.GROUPS["position"],
    "Last action and assist": inputs.GROUPS["last_action"],
    "Body part and stronger foot": ("body_part", *inputs.GROUPS["foot"]),
    "Situation": ("situation",),
    "Minute, score and venue": inputs.GROUPS["context"],
}


def importance(model: Fitted, tested: pd.DataFrame) -> dict[str, float]:
    """The rise in log loss when inputs are shuffled. Those that go together move together."""
    shots = tested[~tested["is_penalty"]].reset_index(drop=True)
    shuffled = shots.sample(frac=1, random_state=0, ignore_index=True)

    def loss(*columns: str) -> float:
        xg = model.predict(shots.assign(**{column: shuffled[column] for column in columns}))
        return float(losses(shots["is_goal"].to_numpy(float), xg).mean())

    usual = loss()
    return {name: loss(*columns) - usual for name, columns in _IMPORTANCE_GROUPS.items()}
