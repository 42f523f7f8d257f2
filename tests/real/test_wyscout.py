"""Our geometry and logistic fit, against the models in the Soccermatics lesson on fitting xG."""

import duckdb
import pytest

from benchmarks.harness import SHARED
from warehouse.database import schema
from warehouse.model.ladder import RUNGS

PUBLISHED = {
    "angle": ([-3.5248, 2.8436], -2561.2),
    "distance": ([0.1555, -0.1496], -2524.4),
    "distance_squared": ([0.8705, -0.2591, 0.0034], -2505.6),
    "seven_terms": ([0.5103, 0.6338, -0.2798, 0.1243, -0.0300, 0.0014, 0.0041, -0.1251], -2498.7),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_models(name):
    with duckdb.connect() as db:
        schema.create_all(db)
        shots = db.execute(f"""
            select is_goal, goal_line_m(x / 100) as goal_line_m, centre_line_m(y / 100) as centre_line_m,
                shot_distance_m(x / 100, y / 100) as distance_m, shot_angle_rad(x / 100, y / 100) as angle_rad
            from read_csv('{SHARED}/reference/wyscout_england_2017_shots.csv')
        """).df()
    model = next(rung for rung in RUNGS if rung.name == name).fit(shots)
    assert (model.estimates.round(4).tolist(), round(model.log_likelihood, 1)) == PUBLISHED[name]
