import numpy as np
import pytest

from warehouse.model.markets import price_markets
from warehouse.model.ratings import Settings
from warehouse.model.score_grids import score_grids


def test_each_lines_sides_and_its_push_add_up_to_one():
    priced = price_markets(score_grids(np.array([[2.4, 0.9]]), Settings())[0])
    lines = priced.groupby(["market", "line"], dropna=False)
    assert (lines["prob"].sum() + lines["push_prob"].max()).to_numpy() == pytest.approx(1)
    assert priced["market"].nunique() == 5


@pytest.mark.parametrize(
    ("market", "line", "side", "odds"),
    [
        ("asian_handicap", -0.25, "home", (1 - 0.3 / 2) / 0.5),
        ("asian_handicap", -0.25, "away", (1 - 0.3 / 2) / (0.2 + 0.3 / 2)),
        ("asian_handicap", -0.75, "home", (1 - 0.4 / 2) / (0.1 + 0.4 / 2)),
        ("asian_handicap", 0, "home", (1 - 0.3) / 0.5),
        ("totals", 2.25, "over", (1 - 0.4 / 2) / 0.2),
        ("totals", 1.75, "under", (1 - 0.4 / 2) / 0.4),
        ("both_to_score", None, "yes", 2),
        ("exact_score", None, "1-2", 5),
    ],
)
def test_worked_examples(market, line, side, odds):
    grid = np.zeros((16, 16))
    grid[2, 0], grid[1, 0], grid[1, 1], grid[1, 2] = 0.1, 0.4, 0.3, 0.2
    priced = price_markets(grid).query("market == @market and side == @side")
    if line is not None:
        priced = priced[priced["line"] == line]
    assert priced["fair_odds"].tolist() == pytest.approx([odds])
