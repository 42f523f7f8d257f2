import io

import numpy as np
import pandas as pd
import pytest
from mplsoccer import Standardizer

import warehouse
from tests.helpers import cli
from warehouse import WarehouseError
from warehouse.xg.own_shots.places import find_misplaced

SHOTS = pd.DataFrame({"x": [0.9, 0.8], "y": [0.5, 0.3]}, index=["a", "b"])
SCALES = {100: "opta", "wyscout": "wyscout", "120x80": "statsbomb", "metres": "uefa"}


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
    for scale, pitch_type in SCALES.items():
        x, y = Standardizer("opta", pitch_type).transform(100 * theirs["X"], 100 * theirs["Y"])
        assert xg(modelled, theirs.assign(X=x, Y=y), scale=scale) == pytest.approx(usual)


@pytest.mark.parametrize(
    "columns",
    [
        {"Head": [None, True], "Penalty": [True, None]},
        {"is_header": [0, 1], "is_penalty": [1.0, 0.0]},
        {"shot_body_part": ["Right Foot", "Head"], "shot_type": ["Penalty", None]},
        {
            "type_name": ["shot_penalty", "shot"],
            "bodypart_name": ["foot", "head"],
            "after_penalty": [0, 1],
        },
        {
            "shot": [
                {"type": {"name": "Penalty"}, "body_part": {"name": "Right Foot"}},
                {"body_part": {"name": "Head"}},
            ]
        },
        {"shotType": ["RightFoot", "Header"], "situation": ["Penalty", ""]},
    ],
)
def test_other_providers_columns_give_the_same_xg(modelled, columns):
    ours = SHOTS.assign(body_part=["right_foot", "head"], situation=["penalty", None])
    assert xg(modelled, SHOTS.assign(**columns)) == xg(modelled, ours)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ({"shot_type": "Open Play", "play_pattern": ["From Corner", "From Throw In"]}, {"situation": ["from_corner", "open_play"]}),
        ({"assist": ["No", "Ada"], "minute": ["45+2", "3"]}, {"is_assisted": ["N", "Y"], "minute": [47, 3]}),
        ({"is_home": [None, True]}, {}),
        (
            {"assist_player_id": 1, "situation": ["Open Play", None], "body_part": [None, "Left Foot"]},
            {"situation": ["open_play", "penalty"], "body_part": ["head", "left_foot"]},
        ),
    ],
    ids=["StatsBomb's corners", "spreadsheets", "a blank side", "soccerdata's blanks"],
)  # fmt: skip
def test_what_a_layout_means_is_read(modelled, theirs, ours):
    assert xg(modelled, SHOTS.assign(**theirs)) == xg(modelled, SHOTS.assign(**ours))


def test_scoring_again_overwrites_nothing(modelled):
    scored = warehouse.score(SHOTS.assign(xG=1, shotbase_xg=2), home=modelled.path)
    assert scored["shotbase_xg"].eq(2).all() and scored["shotbase_xg_2"].lt(1).all()


def test_other_forms_of_place_and_season(modelled):
    usual = xg(modelled, pd.DataFrame({"x": [108, 120], "y": [40, 30], "season": 2020}), scale="statsbomb")  # fmt: skip
    theirs = pd.DataFrame({"location": [[108, 40], "[120.2, 30.0, 0.5]"], "season": "20/21"})
    assert xg(modelled, theirs, scale="statsbomb") == usual


def test_the_result_says_what_was_used_and_assumed(modelled):
    theirs = SHOTS.assign(Head=[True, None], lastAction=["Cross", "Nutmeg"], minute=[3, None], xG=0)
    scored = warehouse.score(theirs, home=modelled.path)
    assert list(scored)[-3:] == ["shotbase_xg", "distance_m", "angle_rad"]
    assert scored.attrs["columns"]["body_part"] == ["Head"] and scored.attrs["unused"] == ["xG"]
    assert scored.attrs["unknown_last_actions"] == {"Nutmeg": 1} and not theirs.attrs
    assumed = scored.attrs["assumed"]
    assert (assumed["situation"], assumed["minute"], assumed["foot"]) == (2, 1, 1)
    assert "body_part" not in assumed


@pytest.mark.parametrize("count", [6, 10_000])
def test_shots_that_face_the_wrong_way_are_found_in_a_table_of_any_size(count):
    x, y = np.random.default_rng(0).uniform((75, 30), (99, 70), (count, 2)).T
    turned = np.where(np.arange(count) % 2, 100 - x, x)
    assert "other end" in find_misplaced("opta", 100 - x, y)[0]
    assert "both ends" in find_misplaced("opta", turned, y)[0]
    assert "swapped" in find_misplaced("opta", y, x)[0]
    assert "swapped" in find_misplaced("opta", y, turned)[0]
    assert find_misplaced("opta", np.r_[10, 30, x[2:]], y)[0] is None


@pytest.mark.parametrize("first_x", [0, 50])
def test_a_grid_over_the_pitch_is_not_misplaced(first_x):
    x, y = np.mgrid[first_x:101, 0:101].reshape(2, -1)
    assert find_misplaced("opta", x, y)[0] is None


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
        (
            SHOTS.assign(situation="open_play", Penalty=[0, 1]),
            "understat",
            "row b, column 'Penalty': '1' disagrees",
        ),
        (
            pd.DataFrame({"x": [0.1, 0.12, 0.2], "y": 0.5}),
            "understat",
            "The goal is at the other end",
        ),
        (pd.DataFrame({"x": range(74, 98, 2), "y": 50}), "statsbomb", "No shot is near the goal"),
        (
            pd.DataFrame({"x": 94, "y": 34, "Penalty": [1, 0, 0, 0, 0, 0]}),
            "opta",
            "row 0 is a penalty, but 12 m from the spot",
        ),
        (
            SHOTS.assign(type=["Shot", "Pass"]),
            "understat",
            "row b, column 'type': 'Pass' is not a shot",
        ),
        (SHOTS.assign(is_home=[1, -1]), "understat", "'-1' is not true or false"),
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
    printed = cli("score", file, "--format", "csv", home=modelled)
    assert "Read x from X, y from Y, on the scale understat.\nNot used: id, lead." in printed.stderr
    assert "Assumed for 2 of 2 rows: the commonest situation" in printed.stderr
    found = pd.read_csv(io.StringIO(printed.stdout), dtype={"id": str})
    assert (found["id"].tolist(), found["lead"].tolist()) == (["007", "'=A1"], [-1, 0])
    assert found["xg"].tolist() == pytest.approx(xg(modelled, SHOTS))
    file.write_text("x,y\n0.9,0.5\n\nfar,0.5\n")
    assert "line 4, column 'x'" in cli("score", file, home=modelled, status=1).stderr
