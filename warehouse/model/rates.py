"""The simplest xG models: a shot is worth the scoring rate of its group."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from warehouse.model import Floats, Ints
from warehouse.pitch import BOX_DEPTH_M, BOX_HALF_WIDTH_M

Grouping = Callable[[pd.DataFrame], Ints]

_CELL_M = 2


def all_alike(shots: pd.DataFrame) -> Ints:
    return np.zeros(len(shots), np.int64)


def box_and_head(shots: pd.DataFrame) -> Ints:
    inside = (shots["goal_line_m"] <= BOX_DEPTH_M) & (shots["centre_line_m"] <= BOX_HALF_WIDTH_M)
    return np.asarray(2 * inside + (shots["body_part"] == "head"), np.int64)


def pitch_cell(shots: pd.DataFrame) -> Ints:
    return np.asarray(
        100 * (shots["goal_line_m"] // _CELL_M) + shots["centre_line_m"] // _CELL_M, np.int64
    )


@dataclass(frozen=True)
class Rates:
    grouping: Grouping
    rates: pd.Series
    overall: float

    @classmethod
    def fit(cls, shots: pd.DataFrame, grouping: Grouping) -> Self:
        groups = shots["is_goal"].groupby(grouping(shots))
        overall = float(shots["is_goal"].mean())
        # One average shot is added to each group, since a rate of 0 or 1 has an infinite loss.
        return cls(grouping, (groups.sum() + overall) / (groups.size() + 1), overall)

    def predict(self, shots: pd.DataFrame) -> Floats:
        return np.asarray(self.rates.reindex(self.grouping(shots), fill_value=self.overall))
