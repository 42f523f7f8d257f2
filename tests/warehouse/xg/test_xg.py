import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import warehouse
from tests.surface import assert_smooth
from warehouse.model import inputs, metrics, production, splits, zone
from warehouse.model.curve import curve_terms, fit_curve
from warehouse.model.trees import Trees
from warehouse.xg.attempts import reliable_attempts
from warehouse.xg.store import ModelStore


@pytest.fixture(scope="module")
def shots(modelled):
    with warehouse.connect(modelled.path) as db:
        return reliable_attempts(db)


def fit(shots):
    return production.fit(shots, None, lambda: None)[0]


def test_folds_never_change():
    assert splits.fold_of(pd.Series([1, 2, 81, 14717, 81])).tolist() == [3, 1, 1, 1, 1]


def test_stored_values_come_from_the_fold_that_left_the_match_out(modelled, shots):
    store = ModelStore(modelled)
    with warehouse.connect(modelled.path) as db:
        stored = db.execute("from shot_xg order by shot_id").df()
    train, test = splits.by_fold(shots).parts[3]
    for name, column in (("shotbase", "xg"), ("blend", "blend_xg")):
        afresh = Trees.fit(shots[train], inputs.PRODUCTION[name]).predict(shots[test])
        assert stored[column][test].to_numpy() == pytest.approx(afresh, abs=1e-9)
        assert (store.load(store.selection().model_id, name).predict(shots) == stored[column]).all()


def test_a_matchs_outcomes_never_reach_its_own_values(shots):
    own = shots["match_id"] == shots["match_id"][shots["is_penalty"]].iloc[0]
    before, after = fit(shots), fit(shots.assign(is_goal=shots["is_goal"] ^ own))
    for name in inputs.PRODUCTION:
        moved = before[name].predict(shots) != after[name].predict(shots)
        assert not moved[own].any()
        assert moved[~own].any()


def test_xg_needs_neither_understats_figure_nor_the_outcome(shots):
    trees = Trees.fit(shots.drop(columns="understat_xg"), inputs.SHOTBASE)
    xg = trees.predict(shots.drop(columns=["understat_xg", "is_goal"]))
    assert metrics.measure(shots, xg)["auc"] > 0.7
    penalties = shots["is_penalty"]
    assert xg[penalties] == pytest.approx(shots["is_goal"][penalties].mean(), abs=0.01)


def test_the_curve_is_a_ridge_logistic_regression(shots, monkeypatch):
    monkeypatch.setattr("warehouse.model.curve._RISE_PENALTY", 0)
    weights = 1 + (shots["season"] == 2020).to_numpy(float)
    _, odds = fit_curve(shots, weights, inputs.BLEND, 2021)
    terms = curve_terms(shots, inputs.BLEND, 2021)
    library = LogisticRegression(solver="newton-cholesky", fit_intercept=False, tol=1e-10)
    library.fit(terms, shots["is_goal"], sample_weight=weights)
    assert odds == pytest.approx(library.decision_function(terms), abs=1e-2)


def test_the_terms_of_saved_curves_never_change():
    shot = dict.fromkeys(inputs.BLEND, 0.3) | {
        "distance_m": 25,
        "season": 2019,
        "body_part": "head",
    }
    shot |= {"situation": "from_corner", "last_action": "cross"}
    (terms,) = curve_terms(pd.DataFrame([shot]), inputs.BLEND, 2020)
    assert round(terms[:65] @ np.arange(65), 4) == 1028.1652  # those of 0.1.0


def test_an_unseen_last_action_is_scored(shots):
    xg = Trees.fit(shots, inputs.SHOTBASE).predict(shots.head(50).assign(last_action="dummy"))
    assert ((xg > 0) & (xg < 1)).all()


def test_metrics_by_hand():
    tested = pd.DataFrame({"match_id": [1, 1, 2, 2], "is_goal": [1, 0, 0, 0], "understat_xg": 0.25})
    found = metrics.measure(tested, np.array([0.5, 0.5, 0.2, 0.2]))
    null_loss = -(np.log(0.25) + 3 * np.log(0.75)) / 4
    loss = -(np.log(0.5) + np.log(0.8)) / 2
    by_match = [-np.log(0.5) + (np.log(0.25) + np.log(0.75)) / 2, np.log(0.75) - np.log(0.8)]
    expected = {
        "log_loss": loss, "brier": 0.145, "auc": 5 / 6, "xg_per_goal": 1.4,
        "mcfadden_r2": 1 - loss / null_loss, "calibration_error": 0.1,
        "log_loss_gap_high": np.mean(by_match) + 1.96 * np.std(by_match, ddof=1) / 2**0.5,
    }  # fmt: skip
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("name", inputs.PRODUCTION)
def test_xg_falls_smoothly_even_if_crosses_are_recorded_only_when_they_go_in(shots, name):
    crosses = shots.head(200).assign(is_penalty=False, is_goal=True, **zone.position(5.0, 30.0))
    assert_smooth(Trees.fit(pd.concat([shots, crosses]), inputs.PRODUCTION[name]).predict, shots)


def test_each_league_gets_its_own_rate_and_an_unknown_one_the_middle(shots):
    is_lost = shots["shot_id"] % 5 == 0
    poorer = shots.assign(league="Poorer", is_goal=shots["is_goal"] & ~is_lost)
    both = pd.concat([shots.astype({"league": str}), poorer] * 3)
    trees = Trees.fit(both, inputs.SHOTBASE)
    total = {name: trees.predict(shots.assign(league=name)).sum() for name in ("EPL", "", "Poorer")}
    assert total["EPL"] == pytest.approx(shots["is_goal"].sum(), rel=0.03)
    assert total["Poorer"] == pytest.approx(poorer["is_goal"].sum(), rel=0.03)
    assert total[""] == pytest.approx((total["EPL"] + total["Poorer"]) / 2, rel=0.01)


def test_the_models_geometry_is_that_of_the_macros(shots):
    ours = zone.position(shots["goal_line_m"].to_numpy(), shots["centre_line_m"].to_numpy())
    assert all(shots[name].to_numpy() == pytest.approx(ours[name]) for name in ours)


def test_an_exact_coordinate_that_is_given_only_to_goals_is_not_learnt(shots):
    offsets = shots["centre_line_m"].round(1)
    marked = shots["is_goal"] & offsets.between(2, 5)
    told = shots.assign(centre_line_m=offsets.mask(marked & (shots["shot_id"] % 3 == 0), 3.45))
    xg = Trees.fit(pd.concat([told] * 8), inputs.SHOTBASE).predict
    left, there, right = (
        xg(shots[marked].assign(centre_line_m=m)).mean() for m in (3.4, 3.45, 3.5)
    )
    assert there < 1.02 * max(left, right)
