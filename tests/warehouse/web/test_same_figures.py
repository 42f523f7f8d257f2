"""Tables, pages, the API and the commands give one figure for one quantity."""

import json

import pytest
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from tests.helpers import cli, rows, value
from warehouse.web.app import create_app


@pytest.fixture(scope="module")
def client(modelled):
    return TestClient(create_app(modelled), base_url="http://127.0.0.1")


@pytest.fixture(scope="module")
def own_goal(modelled):
    """Its match, the club that gained, its minute and its player. The match has a rebound too."""
    return rows(modelled, """
        select match_id, if(side = 'home', away_team_id, home_team_id), minute, player_id, shots.season
        from shots join matches using (match_id)
        where is_own_goal and match_id in (select match_id from shots where last_action = 'rebound') order by shot_id
    """)[0]  # fmt: skip


def texts(client, path, selector):
    return [
        tag.get_text().strip()
        for tag in BeautifulSoup(client.get(path).text, "html.parser").select(selector)
    ]


def test_a_club(modelled, client, own_goal):
    _, team_id, _, _, season = own_goal
    query = f"select goals_for, xg_for, goals_over_xg from league_table('EPL', {season}) where team_id = {team_id}"
    ((goals, xg, over),) = rows(modelled, query)
    summed = f"select sum(goals_for), sum(xg_for) from team_matches where team_id = {team_id} and season = {season}"
    assert rows(modelled, summed) == [(goals, pytest.approx(xg))]
    (printed,) = json.loads(cli("sql", query, "--format", "json", home=modelled).stdout)
    (listed,) = (
        t
        for t in client.get(f"/api/leagues/EPL/{season}").json()["table"]
        if t["team_id"] == team_id
    )
    for row in (printed, listed):
        assert (row["goals_for"], row["xg_for"]) == (goals, pytest.approx(xg))
    path = f"/teams/{team_id}?season={season}"
    club = client.get(f"/api{path}").json()
    assert (club["goals"], club["xg"], club["goals_over_xg"]) == pytest.approx((goals, xg, over))
    assert texts(client, path, ".stats dd")[1:3] == [str(goals), f"{xg:.1f}"]
    assert "xG, sum of shots" in client.get(path + "&body_part=head").text


def test_a_match(modelled, client, own_goal):
    match_id, team_id, minute, _, season = own_goal
    ((home_xg, away_xg, goals),) = rows(
        modelled,
        f"select home_xg, away_xg, home_goals + away_goals from expected_scorelines where match_id = {match_id}",
    )
    (printed,) = json.loads(
        cli("scorelines", "--match", match_id, "--format", "json", home=modelled).stdout
    )
    match = client.get(f"/api/matches/{match_id}").json()
    for row in (printed, match["scorelines"]["shotbase"]):
        assert (row["home_xg"], row["away_xg"]) == (home_xg, away_xg)
    assert match["running_xg"][-1]["home_running_xg"] == pytest.approx(home_xg)
    page = f"/matches/{match_id}"
    assert texts(client, page, ".scoreboard b") == [f"{home_xg:.2f}", f"{away_xg:.2f}"]
    marks = texts(client, page, ".steps circle title")
    assert len(marks) == goals and any(f"minute {minute + 1} (own goal)" in mark for mark in marks)
    assert f"{minute + 1}′ (own goal)" in texts(client, page, ".scorers")[0]
    (own,) = (
        m
        for m in client.get(f"/api/teams/{team_id}?season={season}").json()["matches"]
        if m["match_id"] == match_id
    )
    assert own["xg"] == (home_xg if own["side"] == "home" else away_xg)


def test_a_player(modelled, client, own_goal):
    own = f"from player_seasons where player_id = {own_goal[3]}"
    ((attempts, over),) = rows(modelled, f"select sum(attempts), sum(goals_over_xg) {own}")
    player = client.get(f"/api/players/{own_goal[3]}").json()
    assert (player["attempts"], player["goals_over_xg"] or 0) == (attempts, pytest.approx(over))
    found = client.get("/api/search", params={"q": value(modelled, f"select player {own}")}).json()
    assert [p["shots"] for p in found["players"] if p["player_id"] == own_goal[3]] == [attempts]
