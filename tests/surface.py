"""What must be true of xG over the whole pitch."""

import numpy as np

from warehouse.model import zone

KINDS = [
    ("right_foot", "open_play", "pass"),
    ("left_foot", "open_play", "rebound"),
    ("right_foot", "open_play", "throughball"),
    ("head", "open_play", "cross"),
    ("head", "from_corner", "cross"),
]


def assert_smooth(predict, shots):
    """`shots` gives the other inputs."""
    bearing, metres = np.meshgrid(np.radians([*range(0, 90, 5), 89]), np.arange(0.5, 100, 0.5))
    place = zone.position((metres * np.cos(bearing)).ravel(), (metres * np.sin(bearing)).ravel())
    for row, (body_part, situation, last_action) in enumerate(KINDS):
        kind = {"body_part": body_part, "situation": situation, "last_action": last_action}
        grid = shots.iloc[[row] * metres.size].assign(is_penalty=False, **kind | place)
        xg = predict(grid).reshape(metres.shape)
        assert (xg[2:] - xg[:-2]).max() <= 0.005, kind
        is_outside = (zone.share_inside(grid) < 1).reshape(metres.shape)
        assert (np.diff(xg, axis=0)[is_outside[:-1]] < 0).all(), kind
        assert (xg[1:] / xg[:-1])[is_outside[:-1]].min() > 0.98, kind
