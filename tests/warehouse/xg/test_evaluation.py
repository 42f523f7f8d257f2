import json
import re

import numpy as np
import pandas as pd
import pytest

import warehouse
from tests.helpers import cli, contents, rows, value
from warehouse.model import ladder, rates, splits
from warehouse.model.logistic import Logistic, Separate
from warehouse.model.network import Network
from warehouse.report.page import SECTIONS
from warehouse.xg.attempts import reliable_attempts


@pytest.fixture(scope="module")
def shots(modelled):
    with warehouse.connect(modelled.path) as db:
        return reliable_attempts(db, "*")


@pytest.mark.parametrize("rung", ladder.RUNGS, ids=lambda rung: rung.name)
def test_shuffling_the_held_out_outcomes_changes_no_prediction(shots, rung):
    split = splits.by_season(shots, 2020)
    goals = shots["is_goal"].to_numpy().copy()
    goals[split.tested] = np.random.default_rng(0).permutation(goals[split.tested])
    xg, _ = ladder.try_rung(rung, shots, split)
    assert (ladder.try_rung(rung, shots.assign(is_goal=goals), split)[0] == xg).all()
    assert ((xg > 0) & (xg < 1)).all()


def test_buckets_by_hand():
    shots = pd.DataFrame(
        {
            "goal_line_m": [5, 5, 5, 20],
            "centre_line_m": 0,
            "body_part": "left_foot",
            "is_goal": [1, 1, 0, 0],
        }
    )
    model = rates.Rates.fit(shots, rates.box_and_head)
    asked = shots.assign(centre_line_m=[0, 21, 0, 0], body_part=["left_foot"] * 2 + ["head"] * 2)
    assert model.predict(asked).tolist() == [2.5 / 4, 0.5 / 2, 0.5, 0.5]


def test_a_logistic_fit_by_hand():
    shots = pd.DataFrame(
        {"near": [0] * 100 + [1] * 100, "is_goal": [1] * 10 + [0] * 140 + [1] * 50}
    )
    intercept, near = Logistic.fit(shots, ("near",)).coefficients()
    assert (intercept["coefficient"], near["coefficient"]) == pytest.approx((-np.log(9), np.log(9)))
    assert near["std_error"] == pytest.approx((1 / 10 + 1 / 90 + 2 / 50) ** 0.5)


def test_headers_get_their_own_fit_if_there_are_any(shots):
    def fit(shots):
        return Separate.fit(shots, ("distance_m",), ("headers", "other shots"))

    headers = shots[shots["body_part"] == "head"]
    assert fit(shots).predict(headers).sum() == pytest.approx(headers["is_goal"].sum())
    assert "for lack of headers" in fit(shots.drop(headers.index)).coefficients()[0]["fitted_to"]


def test_a_random_share_keeps_matches_whole(shots):
    tested = pd.Series(splits.by_share(shots, 20).tested).groupby(shots["match_id"]).mean()
    assert set(tested) == {0, 1} and tested.mean() == pytest.approx(0.2, abs=0.06)


def test_evaluate_writes_tables_weights_and_a_report_that_stands_alone(
    modelled_copy, shots, monkeypatch
):
    home, quality = modelled_copy, ("model_metrics", "model_calibration", "model_coefficients")
    ours = "from model_metrics where model = 'shotbase' and split = 'holdout'"
    before = rows(home, ours)
    result = cli("evaluate", home=home)
    assert (result.exit_code, result.stdout) == (0, f"{home.report}\n")
    assert rows(home, ours) == [pytest.approx(row) for row in before]
    assert rows(home, "select count(*), count(distinct shots) from model_metrics") == [
        (len(ladder.RUNGS), 1)
    ]
    assert (
        value(home, "select count(p_value) from model_coefficients where model = 'seven_terms'")
        == 8
    )

    page, charts = home.report.read_text(encoding="utf-8"), sum(map(len, SECTIONS.values()))
    assert set(re.findall(r'(?:src|href)="(\w+)', page)) == {"data"}
    assert page.count("<img") == len(list(home.report.parent.glob("*.png"))) == charts

    saved = json.loads(next(home.models.glob("*/evaluations/holdout/neural_net.json")).read_bytes())
    tested = shots[shots["season"] == 2020]
    assert Network(**saved).predict(tested).sum() / tested["is_goal"].sum() == pytest.approx(
        value(home, "select xg_per_goal from model_metrics where model = 'neural_net'")
    )

    # A second split is kept beside the first. One rung shows that, and needs no report.
    monkeypatch.setattr(ladder, "RUNGS", [r for r in ladder.RUNGS if r.name == "seven_terms"])
    monkeypatch.setattr("warehouse.report.page.write_report", lambda *_: None)
    cli("evaluate", "--split", "folds", home=home)
    assert rows(home, "select distinct split from model_coefficients order by 1") == [
        ("folds",),
        ("holdout",),
    ]
    evaluated = contents(home, *quality)
    home.database.unlink()
    cli("rebuild", home=home)
    assert contents(home, *quality) == evaluated
