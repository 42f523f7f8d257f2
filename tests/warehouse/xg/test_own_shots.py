import io

import pandas as pd
import pytest

import warehouse
from tests.helpers import cli
from warehouse import WarehouseError

SHOTS = pd.DataFrame({"x": [0.9, 0.8], "y": [0.5, 0.3]}, index=["a", "b"])


def xg(home, frame, **more):
    return warehouse.score(frame, home=home.path, **more)["xg"].tolist()


def test_the_warehouses_own_shots_get_the_pipelines_values(modelled):
    with warehouse.connect(modelled.path) as db:
        shots = db.execute("from shot_details").df().sample(3000, random_state=0)
    scored = warehouse.score(shots, home=modelled.path)
    pd.testing.assert_frame_equal(scored[shots.columns], shots)
    for name in ("xg", "distance_m", "angle_rad"):
        assert scored[f"shotbase_{name}"].to_numpy() == pytest.approx(
            shots[name].to_numpy(), abs=1e-12
        )


def test_rows_are_independent_and_names_and_scales_do_not_matter(modelled):
    usual = xg(modelled, SHOTS.assign(body_part="left_foot", last_action="rebound"))
    theirs = SHOTS.rename(columns=str.upper).assign(shotType="LeftFoot", lastAction="Rebound")
    assert xg(modelled, theirs[::-1]) == usual[::-1]
    for scale, x, y in ((100, 100, 100), ("metres", 105, 68), ("120x80", 120, -80)):
        scaled = theirs.assign(X=theirs["X"] * x, Y=theirs["Y"] * y % abs(y))
        assert xg(modelled, scaled, scale=scale) == pytest.approx(usual)


def test_defaults_fit_what_is_stated(modelled):
    assert min(xg(modelled, SHOTS.assign(situation="penalty"))) > 0.6
    header = SHOTS.assign(body_part="head", situation="open_play")
    assert xg(modelled, header) == xg(modelled, header.assign(last_action="cross"))
    assert pd.isna(xg(modelled, SHOTS.assign(result=["OwnGoal", "Goal"]))).tolist() == [True, False]
    assert xg(modelled, SHOTS[:0]) == []


@pytest.mark.parametrize(
    ("frame", "scale", "cause"),
    [
        (SHOTS * 100, "fractions", "row a, column 'x': '90.0' is not from 0 to 1"),
        (SHOTS, 100, "Every x is from 0 to 1"),
        (pd.DataFrame({"x": range(40, 100), "y": 40}), "120x80", "No shot is near the goal"),
        (SHOTS, "yards", "The scale is one of"),
        (SHOTS.assign(y=[0.5, None]), "fractions", "row b, column 'y'"),
        (
            SHOTS.assign(situation=["penalty", "dream"]),
            "fractions",
            "row b, column 'situation': 'dream' is not one of",
        ),
        (SHOTS[["x"]], "fractions", "need a column y"),
    ],
)
def test_what_does_not_fit_is_named(modelled, frame, scale, cause):
    with pytest.raises(WarehouseError, match=cause):
        xg(modelled, frame, scale=scale)


def test_the_command_keeps_each_cell_as_it_was(modelled, tmp_path):
    (file := tmp_path / "mine.csv").write_text(
        "My shots\nid;X;Y;lead\n007;0,9;0,5;-1\n=A1;0,8;0,3;0\n"
    )
    printed = cli("score", file, "--format", "csv", home=modelled).stdout
    found = pd.read_csv(io.StringIO(printed), dtype={"id": str})
    assert (found["id"].tolist(), found["lead"].tolist()) == (["007", "'=A1"], [-1, 0])
    assert found["xg"].tolist() == pytest.approx(xg(modelled, SHOTS))
    file.write_text("x,y\n0.9,0.5\n\nfar,0.5\n")
    assert "line 4, column 'x'" in cli("score", file, home=modelled, status=1).stderr
