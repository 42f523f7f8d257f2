"""`score`, with the model that is fitted on the real data."""

import json

import pytest
from mplsoccer import Standardizer

from benchmarks.harness import SHARED
from tests.helpers import cli, rows
from warehouse import connect, score


@pytest.mark.parametrize(
    ("file", "scale", "attempts"),
    [
        ("understat/samples/seven_columns.csv", "fractions", 46),
        ("reference/wyscout_england_2017_shots.csv", "wyscout", 8451),
    ],
)
def test_other_peoples_shots_are_scored_as_they_are(real, file, scale, attempts):
    scored = json.loads(
        cli("score", SHARED / file, "--scale", scale, "--format", "json", home=real).stdout
    )
    assert (
        sum(0 < (shot.get("xg") or shot.get("shotbase_xg") or 0) < 1 for shot in scored) == attempts
    )


@pytest.mark.parametrize("scale", ["opta", "wyscout", "statsbomb", "metres"])
def test_the_same_shots_have_the_same_xg_in_every_scale(real, scale):
    with connect(real.path) as db:
        shots = db.execute("from shot_details where season = 2022").df()
    to_scale = Standardizer("opta", scale.replace("metres", "uefa"))
    x, y = to_scale.transform(100 * shots["x"], 100 * shots["y"])
    scored = score(shots.assign(x=x, y=y), scale=scale, home=real.path)
    assert (scored["shotbase_xg"] - shots["xg"]).abs().max() < 1e-6


@pytest.mark.parametrize(
    "query",
    [
        "from shots where league = 'La_liga' and season = 2015",
        "select x, y from shots order by x limit 10",
        "select x, y from shot_details order by distance_m desc limit 10",
    ],
)
def test_whatever_the_warehouse_holds_is_scored(real, tmp_path, query):
    (file := tmp_path / "shots.csv").write_text(
        cli("sql", query, "--format", "csv", home=real).stdout
    )
    assert len(json.loads(cli("score", file, "--format", "json", home=real).stdout)) == len(rows(real, query))  # fmt: skip


@pytest.mark.parametrize(
    ("name", "scale", "status", "said"),
    [
        ("goal_at_low_x", "100", 1, "The goal is at the other end"),
        ("axes_swapped", "fractions", 1, "x and y look swapped"),
        ("flags_as_columns", "opta", 0, "body_part from Head, result from OwnGoal, situation from Penalty"),
        ("rare_last_action", "fractions", 0, "1 own goal"),
        ("other_words", "metres", 0, "body_part from shotType"),
        ("just_over_the_line", "120x80", 0, "1 of 2 rows: on the line"),
        ("soccerdata_export", "fractions", 0, "x from location_x"),
    ],
)  # fmt: skip
def test_each_kind_of_table_to_score(real, name, scale, status, said):
    file = SHARED / f"cases/score/{name}.csv"
    assert said in cli("score", file, "--scale", scale, home=real, status=status).stderr


def test_a_scored_table_of_understats_can_be_imported(real, archive, save):
    file = SHARED / "cases/score/understat_table.csv"
    scored = cli("score", file, "--format", "csv", home=real).stdout
    assert scored.splitlines()[0].endswith("shotbase_xg,distance_m,angle_rad")
    archive.take(save("scored.csv", scored))
    assert archive.shots()["understat_xg"].round(3).tolist() == [0.484, 0.761]
