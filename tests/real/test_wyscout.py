"""Our geometry and logistic fit, against the models in the Soccermatics lesson on fitting xG."""

import pandas as pd
import pytest

from benchmarks.harness import SHARED
from warehouse.model import zone
from warehouse.model.ladder import RUNGS

PUBLISHED = {
    "angle": ([-3.5248, 2.8436], -2561.2),
    "distance": ([0.1555, -0.1496], -2524.4),
    "distance_squared": ([0.8705, -0.2591, 0.0034], -2505.6),
    "seven_terms": ([0.5103, 0.6338, -0.2798, 0.1243, -0.0300, 0.0014, 0.0041, -0.1251], -2498.7),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_models(name):
    given = pd.read_csv(SHARED / "reference/wyscout_england_2017_shots.csv")
    # The lesson takes Wyscout's coordinates as in proportion to metres.
    out, across = (100 - given["x"]) * 1.05, (given["y"] - 50).abs() * 0.68
    shots = given.assign(**zone.position(out.to_numpy(), across.to_numpy()))
    model = next(rung for rung in RUNGS if rung.name == name).fit(shots)
    assert (model.estimates.round(4).tolist(), round(model.log_likelihood, 1)) == PUBLISHED[name]
