"""The mathematics: arrays and data frames in, arrays and data frames out."""

import os

import numpy as np
from numpy.typing import NDArray

# Read when LightGBM loads. By default its threads spin while they wait, and on a busy machine a
# fit then takes 40 times as long.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")

Floats = NDArray[np.float64]
Goals = NDArray[np.int8]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
