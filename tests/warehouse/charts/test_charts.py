import re
import subprocess
import sys

import pytest
from matplotlib.text import Text
from PIL import Image

import warehouse
from tests.helpers import ROOT, cli, rows, value


def words(figure):
    return " ".join(text.get_text() for text in figure.findobj(Text))


def test_a_match_names_its_scorers_and_credits_the_data(modelled):
    match_id = value(modelled, "select min(match_id) from shots where is_own_goal")
    said = words(warehouse.plot_match(match_id, home=modelled.path))
    goals = rows(
        modelled,
        f"select player, minute + 1 from running_xg where match_id = {match_id} and is_goal",
    )
    assert all(f"{player} {minute}′" in said for player, minute in goals)
    assert "(own goal)" in said and "Data: Understat" in said and "No goal" in said


@pytest.mark.parametrize(("kind", "ending"), [("match", "png"), ("player", "svg"), ("team", "png")])
def test_the_command_replaces_only_its_own_charts(modelled, tmp_path, kind, ending):
    arguments = (
        "plot",
        kind,
        value(modelled, f"select {kind}_id from shots limit 1"),
        "--out",
        out := tmp_path / f"c.{ending}",
    )
    for _ in range(2):
        cli(*arguments, home=modelled)
    assert out.read_bytes().startswith(b"\x89PNG" if ending == "png" else b"<?xml")
    if ending == "png":
        Image.open(out).verify()
    out.write_bytes(edited := out.read_bytes().replace(b"a", b"b", 1))
    assert "not as `plot` left it" in cli(*arguments, home=modelled, status=1).stderr
    assert out.read_bytes() == edited


def test_a_name_that_fits_several_players_asks_for_the_id(modelled):
    assert "Give the id" in cli("plot", "player", "Finn", home=modelled, status=1).stderr


def test_importing_the_package_stays_quick():
    loaded = subprocess.check_output(
        [sys.executable, "-c", "import sys, warehouse; print(*sys.modules)"], text=True
    )
    assert not {"pandas", "matplotlib", "lightgbm"} & set(loaded.split())


def test_the_python_page_runs(modelled, tmp_path, monkeypatch):
    code = "\n".join(re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text()))
    ((one, other, player),) = rows(
        modelled, "select team, opponent, player_id from shot_details where season = 2020 limit 1"
    )
    for real, made_up in {
        '"Leicester"': repr(one),
        '"Arsenal"': repr(other),
        '"Jamie Vardy"': str(player),
        "2015/16": "2020/21",
        "2016-": "2021-",
    }.items():
        code = code.replace(real, made_up)
    monkeypatch.setenv("SHOTBASE_HOME", str(modelled.path))
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert len(list(tmp_path.iterdir())) == 3
