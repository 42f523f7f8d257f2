import re
import subprocess
import sys

import duckdb
import pytest
from matplotlib.text import Text
from PIL import Image

import warehouse
from etl.understat.clubs import name_key, shipped_clubs
from tests.helpers import ROOT, cli, rows, value
from warehouse.names import everyday_name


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


@pytest.mark.parametrize(("kind", "ending"), [("match", "png"), ("player", "svg"), ("team", "pdf")])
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
    assert out.read_bytes().startswith({"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}[ending])
    if ending == "png":
        Image.open(out).verify()
    out.write_bytes(edited := out.read_bytes().replace(b"a", b"b", 1))
    assert "not as `plot` left it" in cli(*arguments, home=modelled, status=1).stderr
    assert out.read_bytes() == edited


def test_a_match_by_its_clubs_with_another_xg(modelled):
    ((home, away, *xg),) = rows(modelled, """
        select home_team, away_team, blend_home_xg, blend_away_xg from expected_scorelines
        semi join (from shots where situation = 'penalty') using (match_id) where season = 2020 limit 1
    """)  # fmt: skip
    said = words(warehouse.plot_match(home, away, "2020/21", xg="blend", home=modelled.path))
    assert "xG {:.2f}–{:.2f}".format(*xg) in said and f"{home}, {xg[0]:.2f}" in said
    assert "◆" in said or "◇" in said


def test_a_red_card_is_marked_and_a_club_has_its_everyday_name(modelled_copy):
    with duckdb.connect(modelled_copy.database) as db:
        db.execute("update appearances set red_cards = 1, minutes = 33 where player_id = (select min(player_id) from appearances where is_starter)")  # fmt: skip
        db.execute("update expected_scorelines set home_team = 'RasenBallsport Leipzig'")
    match_id = value(modelled_copy, "select min(match_id) from appearances where minutes = 33 and red_cards = 1 and is_starter")  # fmt: skip
    said = words(warehouse.plot_match(match_id, home=modelled_copy.path))
    assert "sent off, 33′" in said and "RB Leipzig" in said


def test_every_everyday_name_finds_its_club():
    for club in shipped_clubs():
        assert name_key(everyday_name(club.name)) in map(name_key, (club.name, *club.other_names))


def test_a_clubs_shots_are_counted_and_own_goals_are_said_to_be_left_off(modelled):
    team_id = value(modelled, "select min(team_id) from shots where is_own_goal and season = 2020")
    ((taken, conceded),) = rows(modelled, f"select count_if(team_id = {team_id}), count_if(opponent_id = {team_id}) from shot_details where season = 2020")  # fmt: skip
    said = words(warehouse.plot_shots(team_id, 2020, home=modelled.path)).replace("\n", " ")
    assert f"For: {taken} shots" in said and f"Against: {conceded} shots" in said
    assert "left off" in said


def test_a_name_that_fits_several_players_asks_for_the_id(modelled):
    assert "Give the id" in cli("plot", "player", "Finn", home=modelled, status=1).stderr


def test_importing_the_package_stays_quick():
    loaded = subprocess.check_output(
        [sys.executable, "-c", "import sys, warehouse; print(*sys.modules)"], text=True
    )
    assert not {"pandas", "matplotlib", "lightgbm"} & set(loaded.split())


def test_the_python_page_runs(modelled, tmp_path, monkeypatch):
    code = "\n".join(
        re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"))
    )
    ((one, other),) = rows(modelled, "select home_team, away_team from matches where season = 2020 order by match_date desc limit 1")  # fmt: skip
    player, rival = value(modelled, "select list(distinct player)[:2] from player_percentiles semi join (select player from players group by 1 having count(*) = 1) using (player) where season = 2020 and position_group = 'forward' and player not like '%''%'")  # fmt: skip
    for real, made_up in {
        '"Arsenal"': repr(one),
        '"Leicester"': repr(other),
        "Jamie Vardy": player,
        "Harry Kane": rival,
        "2015/16": "2020/21",
        "= 2015": "= 2020",
        "2016-": "2021-",
    }.items():
        code = code.replace(real, made_up)
    monkeypatch.setenv("SHOTBASE_HOME", str(modelled.path))
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert len(list(tmp_path.iterdir())) == code.count("savefig")
