import json

import duckdb
import pytest
from fastapi.testclient import TestClient
from markupsafe import escape

from tests.helpers import cli, rows, run_pipeline, value
from warehouse.database import schema
from warehouse.system import shell_word
from warehouse.web.app import create_app
from warehouse.web.calculator import MAX_SHOTS, Shot

SHOT = {"x": 0.9, "y": 0.5}


def client_of(home, today=None):
    return TestClient(create_app(home, today), base_url="http://127.0.0.1:8400")


@pytest.fixture(scope="module")
def client(modelled, big_site):
    return client_of(modelled, big_site.today)


def score(client, *shots, **more):
    reply = client.post("/api/score", json={"shots": shots, **more})
    assert reply.status_code == 200, reply.text
    return reply.json()


def every_page(home):
    ((match, team, player),) = rows(home, "select match_id, team_id, player_id from shots limit 1")
    return [
        "/",
        "/search?q=a",
        "/leagues/EPL/2020",
        f"/matches/{match}",
        f"/teams/{team}?season=all",
        f"/players/{player}",
    ]


def test_a_matchs_shots_score_as_they_do_in_the_pipeline(client, modelled):
    chosen = "select match_id from matches where is_played and match_id % 25 = 0 union select min(match_id) from shots where is_own_goal"
    for (match_id,) in rows(modelled, chosen):
        match = client.get(f"/api/matches/{match_id}").json()
        shots = [{name: shot[name] for name in Shot.model_fields} for shot in match["shots"]]
        scored = score(client, *shots, match_id=match_id)
        assert [s and s["xg"] for s in scored["shots"]] == [s["xg"] for s in match["shots"]]
        for name in ("home_xg", "away_xg", "draw_prob"):
            assert scored[name] == pytest.approx(match["scorelines"]["shotbase"][name], abs=1e-12)
        assert scored["grid"][1] == pytest.approx(match["grid"][1], abs=1e-7)


def test_rebounds_chain_within_a_side(client):
    scored = score(client, SHOT, SHOT | {"side": "away"}, SHOT | {"last_action": "rebound"})
    first, other, rebound = (shot["xg"] for shot in scored["shots"])
    assert scored["home_xg"] == pytest.approx(1 - (1 - first) * (1 - rebound))
    assert scored["away_xg"] == pytest.approx(other)
    assert sum(map(sum, scored["grid"])) == pytest.approx(1)


def test_no_shots_and_only_an_own_goal(client):
    assert score(client)["draw_prob"] > 0.8
    assert score(client, SHOT | {"result": "own_goal"})["shots"] == [None]


def test_a_shot_like_no_other_gets_no_value(client):
    header = {"x": 0.3, "y": 0.1, "body_part": "head", "last_action": "cross"}
    scored = score(client, header, SHOT)
    assert [(s["xg"] is None, s["is_rough"]) for s in scored["shots"]] == [
        (True, True),
        (False, False),
    ]
    assert scored["home_xg"] == pytest.approx(scored["shots"][1]["xg"])


def test_only_choices_that_occur_together_are_offered(client):
    kinds = client.get("/api/choices").json()["kinds"]
    assert {tuple(kind[1:]) for kind in kinds if kind[0] == "penalty"} == {
        ("left_foot", "standard"),
        ("right_foot", "standard"),
    }


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ('{"shots": [{"x": 88, "y": 0.5}]}', 422, "shots.0.x"),
        ('{"shots": [{"x": NaN, "y": 0.5}]}', 422, "shots.0.x"),
        ('{"shots": [{"x": 0.9, "y": 0.5, "foot": "left"}]}', 422, "shots.0.foot"),
        ('{"shots": [{"x": 0.9, "y": 0.5, "situation": "\\ud800"}]}', 422, "situation"),
        (
            '{"shots": [{"x": 0.9, "y": 0.5, "situation": "penalty", "body_part": "head"}]}',
            422,
            "goes together",
        ),
        ('{"shots": [], "match_id": 1}', 404, "no match 1"),
        ('{"shots": [', 422, "JSON"),
        (json.dumps({"shots": [SHOT] * (MAX_SHOTS + 1)}), 422, "at most 200"),
        (" " * 300_000, 413, "bytes"),
        (iter([b"{}"]), 411, "Content-Length"),
    ],
    ids=range(10),
)
def test_bad_shots(client, body, status, words):
    reply = client.post("/api/score", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == status and words in reply.json()["detail"]


@pytest.mark.parametrize("prefix", ["", "/api"])
@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/matches/1", 404),
        ("/matches/x", 422),
        ("/players/" + "9" * 30, 422),
        ("/teams/1", 404),
        ("/teams/1?season=soon", 422),
        ("/leagues/EPL/1999", 404),
        ("/leagues/E'PL/2020", 404),
        ("/search?q=" + "a" * 101, 422),
        ("/search?q=%00'%25", 200),
        ("/nowhere", 404),
    ],
)
def test_bad_addresses(client, prefix, path, status):
    reply = client.get(prefix + path)
    assert reply.status_code == status
    assert ("json" if prefix else "html") in reply.headers["content-type"]


def test_another_host_name_is_refused(client):
    assert client.get("/api/status", headers={"Host": "elsewhere.example"}).status_code == 400


def test_search_ignores_accents_case_and_order(client, modelled):
    name = value(modelled, "select player from players where player like 'Søren %'")
    found = client.get("/api/search", params={"q": f"{name.split()[1]} SOREN"}).json()
    assert name in [player["player"] for player in found["players"]]


def test_filters(client, modelled):
    team = value(modelled, "select team_id from shots where season = 2021")
    count = f"select count(*), sum(xg) from shot_details where team_id = {team} and "
    for query, where in (
        ("situation=open_play", "season = 2021 and situation = 'open_play'"),
        (
            "season=all&body_part=head&situation=from_corner",
            "body_part = 'head' and situation = 'from_corner'",
        ),
    ):
        found = client.get(f"/api/teams/{team}?{query}").json()
        assert (len(found["shots"]), found["xg"]) == pytest.approx(rows(modelled, count + where)[0])
    assert "No shots fit" in client.get(f"/teams/{team}?season=2000").text


def test_a_coming_fixture_has_its_forecast(client):
    coming = client.get("/api/leagues/EPL/2021").json()["forecasts"][0]
    assert sum(
        map(sum, client.get(f"/api/matches/{coming['match_id']}").json()["grid"])
    ) == pytest.approx(1)
    assert "as forecast on" in client.get(f"/matches/{coming['match_id']}").text


def test_names_stay_text_and_a_fault_is_explained(modelled_copy):
    with duckdb.connect(modelled_copy.database) as db:
        db.execute("""
            set variable name = '"><script>a()</script>';
            update shots set player = getvariable('name'), team = getvariable('name');
            update shots set last_action = getvariable('name') where last_action = 'cross';
            update players set player = getvariable('name'); update teams set team = getvariable('name');
            update matches set home_team = getvariable('name'), data_status = 'xg_mismatch', data_note = 'it is off';
        """)
    client, paths = client_of(modelled_copy), every_page(modelled_copy)
    for path in [*paths, "/calculator"]:
        page = client.get(path).text
        assert "a()" in page and "<script>a()" not in page, path
    assert "it is off" in client.get(paths[3]).text


def test_an_empty_home_and_one_without_a_model_say_what_to_run(home, site, monkeypatch):
    client = client_of(home)
    command = f"<code>shotbase import PATH --home {escape(shell_word(home.path))}</code>"
    assert command in client.get("/").text
    assert not home.path.exists()
    run_pipeline("ingest", home, site)
    # Twelve matches are too few for a model, so the advice is to get more.
    for path in [*every_page(home), "/calculator", "/report"]:
        assert "<code>shotbase run --home" in client.get(path).text or "search" in path, path
    monkeypatch.setattr("warehouse.model.splits.MIN_ATTEMPTS", 100)
    assert "<code>shotbase model --home" in client_of(home).get("/").text


def test_a_home_with_a_model_and_no_report_says_what_to_run(modelled):
    for path in ("/", "/report"):
        assert "<code>shotbase evaluate --home" in client_of(modelled).get(path).text


def test_a_new_model_shows_without_a_restart_and_writers_are_not_locked_out(
    modelled_copy, monkeypatch
):
    client = client_of(modelled_copy)
    first = score(client, SHOT)["model_id"]
    with duckdb.connect(modelled_copy.database) as db:
        db.execute("create table notes (note text)")
    monkeypatch.setattr("warehouse.model.trees.HALF_LIFE_SEASONS", 1)
    cli("model", "--refit", home=modelled_copy)
    assert first != score(client, SHOT)["model_id"] == client.get("/api/status").json()["model_id"]


def test_search_takes_other_spellings_puts_the_exact_name_first_and_marks_a_cut_list(modelled_copy):
    names = ["Thomas Müller", "Milan Djuric", "Rodri", *(f"Rodrigo {n}" for n in range(40))]
    with duckdb.connect(modelled_copy.database) as db:
        db.executemany(
            "insert into players values (?, ?, 'Northby')", [*enumerate(reversed(names))]
        )
        schema.refresh(db, ["main.players"])
    client = client_of(modelled_copy)
    for typed, name in (("Mueller", names[0]), ("Đurić", names[1]), ("rodri", "Rodri")):
        assert client.get("/api/search", params={"q": typed}).json()["players"][0]["player"] == name
    assert "the first 30 of 41" in client.get("/search?q=rodri").text


def test_a_fixture_whose_day_has_passed_promises_no_forecast(modelled):
    match_id = value(modelled, "select max(match_id) from matches where not is_played")
    assert "postponed or cancelled" in client_of(modelled).get(f"/matches/{match_id}").text


def test_a_page_explains_a_bad_season_in_plain_words(client):
    assert "Write a season as" in client.get("/teams/1?season=soon").text
