import math

import duckdb
import pytest
from hypothesis import given, strategies

from warehouse.database import schema

fractions = strategies.integers(0, 1000).map(lambda n: n / 1000)


@pytest.fixture(scope="module")
def geometry():
    db = duckdb.connect()
    schema.create_all(db)
    query = "select shot_distance_m($1, $2), shot_angle_rad($1, $2)"
    return lambda x, y: db.execute(query, [x, y]).fetchall()[0]


@pytest.mark.parametrize(
    ("x", "y", "distance", "angle"),
    [
        (0.885, 0.5, 12.075, 2 * math.atan(3.66 / 12.075)),
        (1, 0.5, 0, math.pi),
        (1, 0.55, 3.4, math.pi),
        (1, 0.6, 6.8, 0),
        (1 - 3.66 / 105, 0.5, 3.66, math.pi / 2),
        (0.99, 0.5, 1.05, 2 * math.atan(3.66 / 1.05)),
    ],
)
def test_known_places(geometry, x, y, distance, angle):
    assert geometry(x, y) == pytest.approx((distance, angle))


@given(fractions, fractions)
def test_the_angle_is_that_between_the_bearings_of_the_posts(geometry, x, y):
    out, across = (1 - x) * 105, (y - 0.5) * 68
    between = math.atan2(across + 3.66, out) - math.atan2(across - 3.66, out)
    assert geometry(x, y) == pytest.approx((math.hypot(out, across), between), abs=1e-9)
    assert geometry(x, y) == pytest.approx(geometry(x, 1 - y), abs=1e-9)
