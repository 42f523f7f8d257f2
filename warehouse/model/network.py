"""A small neural net. It predicts from its plain weights, so the saved form is all of it."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from warehouse.model import Floats
from warehouse.model.inputs import FLAGS, GROUPS

INPUTS = (*GROUPS["position"], "is_foot", *FLAGS)
_LAYERS = (32, 16)
_BATCH = 512
_EPOCHS = 15


@dataclass(frozen=True)
class Network:
    inputs: list[str]
    means: list[float]
    scales: list[float]
    weights: list[list[list[float]]]
    biases: list[list[float]]

    @classmethod
    def fit(cls, shots: pd.DataFrame) -> Self:
        scaler = StandardScaler()
        scaled = scaler.fit_transform(shots[list(INPUTS)].to_numpy(float))
        # Little data gets smaller batches, and so still enough steps.
        batch = min(_BATCH, max(16, len(shots) // 100))
        net = MLPClassifier(_LAYERS, batch_size=batch, max_iter=_EPOCHS, random_state=0)
        # The fixed number of epochs is what keeps it from overfitting.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            net.fit(scaled, shots["is_goal"].to_numpy(int))
        weights, biases = ([a.tolist() for a in part] for part in (net.coefs_, net.intercepts_))
        return cls(list(INPUTS), scaler.mean_.tolist(), scaler.scale_.tolist(), weights, biases)

    def predict(self, shots: pd.DataFrame) -> Floats:
        signal = (shots[self.inputs].to_numpy(float) - self.means) / self.scales
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            signal = np.maximum(signal @ weights + biases, 0)
        return np.asarray(expit(signal @ self.weights[-1] + self.biases[-1])[:, 0])
