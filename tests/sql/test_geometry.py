"""The pitch: the macros in SQL, and the frames in Python. mplsoccer is the reference."""

import math

import duckdb
import numpy as np
import pandas as pd
import pytest
from mplsoccer import Standardizer

from warehouse.database import schema
from warehouse.pitch import FRAMES, METRES

ALL = (
    "x_m(x), y_m(y), goal_line_m(x), centre_line_m(y), shot_distance_m(x, y), shot_angle_rad(x, y)"
)
PITCH_TYPES = {"opta": "opta", "wyscout": "wyscout", "statsbomb": "statsbomb", "metres": "uefa"}


@pytest.fixture(scope="module")
def db():
    with duckdb.connect() as db:
        schema.create_all(db)
        yield db


@pytest.mark.parametrize(
    ("x", "y", "distance", "angle"),
    [
        (0.885, 0.5, 11, 2 * math.atan(3.66 / 11)),
        (0.942, 0.5, 5.5, 2 * math.atan(3.66 / 5.5)),
        (1, 0.5, 0, math.pi),
        (1, 0.524, 1.83, math.pi),
        (1, 0.632, 9.16, 0),
        (0.83, 0.452, math.hypot(16.5, 3.66), math.atan(7.32 / 16.5)),
    ],
)
def test_known_places(db, x, y, distance, angle):
    found = db.execute("select shot_distance_m($1, $2), shot_angle_rad($1, $2)", [x, y]).fetchall()[
        0
    ]
    assert found == pytest.approx((distance, angle))


def test_the_macros_give_mplsoccers_metres(db):
    x, y = np.random.default_rng(0).integers(0, 1001, (2, 5000)) / 1000
    x_m, y_m = Standardizer("opta", "uefa").transform(100 * x, 100 * y)
    out, across = 105 - x_m, y_m - 34
    angle = np.arctan2(across + 3.66, out) - np.arctan2(across - 3.66, out)
    found = db.register("places", pd.DataFrame({"x": x, "y": y})).sql(f"select {ALL} from places")
    wanted = [x_m, y_m, out, abs(across), np.hypot(out, across), angle]
    assert found.df().to_numpy() == pytest.approx(np.column_stack(wanted), abs=1e-4)


@pytest.mark.parametrize(
    ("x", "y", "zone"),
    [
        (83, 21.1, "box"), (83, 78.9, "box"), (82.9, 50, "outside_box"), (90, 79, "outside_box"),
        (94.2, 36.8, "six_yard_box"), (94.2, 63.2, "six_yard_box"), (94.1, 50, "box"), (99, 36.7, "box"),
    ],
)  # fmt: skip
def test_a_shot_on_a_line_is_inside_it(db, x, y, zone):
    as_the_source_keeps_them = [float(np.float32(value)) / 100 for value in (x, y)]
    assert db.execute("select shot_zone(?, ?)", as_the_source_keeps_them).fetchall() == [(zone,)]


@pytest.mark.parametrize("name", PITCH_TYPES)
def test_each_frame_maps_as_mplsoccer_does(name):
    frame = FRAMES[name]
    x, y = np.random.default_rng(0).random((2, 2000)) * [[frame.length], [frame.width]]
    wanted = Standardizer(PITCH_TYPES[name], "uefa").transform(x, y)
    assert np.array(frame.to(METRES, x, y)) == pytest.approx(np.array(wanted), abs=1e-9)
    assert np.array(METRES.to(frame, *wanted)) == pytest.approx(np.array([x, y]), abs=1e-9)
