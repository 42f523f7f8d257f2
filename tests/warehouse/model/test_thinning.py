import numpy as np
import pytest

from warehouse.model.thinning import thin


def shots(count):
    dice = np.random.default_rng(0)
    xg = dice.beta(1, 8, count)
    return dice.random(count) < xg, xg


def test_every_goal_is_kept_and_the_kept_misses_stand_for_all():
    is_goal, xg = shots(300_000)
    is_kept, counts = thin(is_goal, xg)
    assert is_kept[is_goal].all() and (counts[is_goal[is_kept]] == 1).all()
    assert is_kept.mean() < 0.45
    assert counts.sum() == pytest.approx(len(xg), rel=0.01)
    assert counts @ xg[is_kept] == pytest.approx(xg.sum(), rel=0.002)


def test_little_data_is_kept_whole():
    is_goal, xg = shots(2000)
    assert thin(is_goal, xg + 0.005)[0].all()
