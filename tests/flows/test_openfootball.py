"""Results and fixtures from openfootball, alone and beside Understat's."""

import json
from datetime import date

import pytest
from fastapi.testclient import TestClient

import warehouse
from tests.helpers import cli, contents, load, rows, value
from warehouse.home import HomeFolder
from warehouse.web.app import create_app

PATH = "/of/{}-{}/en.1.json"
NEGATIVE = "select count(*) from matches where match_id < 0"


def renamed(club):
    """One club's name can be told only by the matches that it plays."""
    return "SV 07 Elsewhere" if club["id"].endswith("00") else f"{club['title']} FC"


def publish(site, today=None, change=lambda season, matches: None):
    """The site's seasons as openfootball would have them, with other names for the clubs."""
    for season in (2020, 2021):
        matches = [
            {"date": m["datetime"][:10], "team1": renamed(m["h"])}
            | {"team2": renamed(m["a"])}
            | {"score": {"ft": [int(m["goals"][s]) for s in "ha"]} if m["isResult"] else {}}
            for m in site.leagues["EPL"].listing(season, today or site.today)["dates"]
        ]
        change(season, matches)
        site.files[PATH.format(season, season - 1999)] = json.dumps({"matches": matches}).encode()


def run(command, home, site, source, today=None, status=0, seasons="2020-2021"):
    options = (*site.options(seasons), "--today", today or site.today, "--source", source)
    return cli(command, *options, "--openfootball-url", f"{site.url}/of", home=home, status=status)


def test_results_give_way_to_understats_and_forecasts_follow(home, site, tmp_path):
    site.today = date(2022, 2, 1)
    publish(site)
    said = run("run", home, site, "openfootball").stderr
    assert "is loaded as a new club" in said
    assert rows(home, "select distinct data_status, source, match_id < 0 from matches order by 1") == [
        ("not_played", "openfootball", True), ("result_only", "openfootball", True),
    ]  # fmt: skip
    assert rows(home, "select distinct xg_for, matches_with_xg from league_tables") == [(None, 0)]
    frozen = "select made_on, home_xg, results_to from forecasts where not is_backtest order by all"
    before, ids = rows(home, frozen), rows(home, "select match_id from matches order by all")
    assert [row[2] for row in before] == [date(2021, 12, 26)] * 2
    cli("rebuild", home=home)
    assert rows(home, "select match_id from matches order by all") == ids

    said = run("run", home, site, "openfootball,understat").stderr
    assert value(home, NEGATIVE) == 0 and rows(home, frozen) == before and "new club" not in said
    assert value(home, "select count(*) from forecasts anti join matches using (match_id)") == 0
    run("ingest", clean := HomeFolder(tmp_path / "clean"), site, "understat")
    assert contents(home, "matches", "teams", "shots") == contents(
        clean, "matches", "teams", "shots"
    )


def test_a_listed_fixture_takes_a_result_and_a_disagreement_is_shown(home, site):
    def change(season, matches):
        if season == 2020:
            matches[0]["score"]["ft"][0] += 5
            matches[1] |= {"score": [0, 9], "status": "awarded"}
        else:
            matches[-1]["date"] = "2022-04-20"

    run("ingest", home, site, "understat")
    scores = rows(home, "select home_goals, away_goals from matches where season = 2020 order by match_id")  # fmt: skip
    publish(site, today := date(2022, 2, 20), change)
    said = run("ingest", home, site, "openfootball", today).stderr
    assert value(home, NEGATIVE) == 0
    assert rows(home, "select result_only, played from coverage where season = 2021") == [(2, 10)]
    assert value(home, "select max(match_date) from matches") == date(2022, 4, 20)
    assert rows(home, "select home_goals, away_goals from matches where season = 2020 order by match_id") == scores  # fmt: skip
    disputed = f"openfootball gives {scores[0][0] + 5}-{scores[0][1]}"
    assert disputed in said and disputed in cli("status", home=home).stdout
    assert rows(home, "select goals_for, points from team_matches where is_awarded order by 1") == [
        (0, 0), (9, 3),
    ]  # fmt: skip


def test_overdue_and_postponed_matches_are_simulated_and_cancelled_ones_are_not(home, site):
    def change(season, matches):
        if season == 2021:
            matches[8]["date"] = "2022-01-20"
            matches[9]["status"] = "postponed"
            matches[10]["status"] = "cancelled"
            matches[11]["date"] = "2022-02-05"

    publish(site, change=change)
    assert (
        "lacks the result of 1 match" in run("run", home, site, "openfootball", "2022-02-01").stderr
    )
    coming = json.loads(
        cli("forecasts", "--today", "2022-02-01", "--format", "json", home=home).stdout
    )
    assert [(row["match_date"], row["results_to"]) for row in coming] == [
        ("2022-02-05", "2021-12-26")
    ]
    assert cli("forecasts", "--match", coming[0]["match_id"], home=home).stdout.count("\n") == 4
    chances = warehouse.season("EPL", as_of="2022-02-01", home=home.path)
    assert 3 * 2 < (chances["expected_points"] - chances["points"]).sum() < 3 * 3
    assert cli("status", home=home).stdout.splitlines()[2].endswith("2021-12-26")

    client = TestClient(create_app(home, date(2022, 2, 1)), base_url="http://127.0.0.1")
    page = client.get("/leagues/EPL/2021").text
    assert (
        "known up to 26 Dec 2021. 1 match is past its date" in page and "shotbase model" not in page
    )
    for match_id, called_off, is_played in rows(home, "select match_id, called_off, is_played from matches where season = 2021"):  # fmt: skip
        page = client.get(f"/matches/{match_id}").text
        assert (f"This match was {called_off}" in page) == bool(called_off)
        assert ("No shots are held" in page) == is_played
    team = client.get(f"/api/teams/{value(home, 'select min(home_team_id) from matches where season = 2021')}").json()  # fmt: skip
    assert (len(team["matches"]), team["xg"], team["matches_with_xg"]) == (4, None, 0)
    assert "results but no shots" in client.get(f"/teams/{team['team_id']}").text


def test_a_lost_file_stops_the_publish_until_it_is_fetched_again(home, site):
    publish(site)
    run("ingest", home, site, "openfootball")
    before = contents(home)
    next(home.archive.glob("results/EPL_2020/*")).unlink()
    assert (
        "are missing" in run("ingest", home, site, "openfootball", status=1, seasons="2021").stderr
    )
    run("ingest", home, site, "openfootball")
    assert contents(home) == before


def test_a_run_fails_only_when_every_source_is_behind(home, site, monkeypatch, save):
    monkeypatch.setattr("flows.runs.checking._MOST_LATE_FIXTURES", 2)
    publish(site)
    late = date(2022, 2, 20)
    said = run("ingest", home, site, "understat,openfootball", late, status=1).stderr
    assert "behind in every source: results are known up to 2021-12-26" in said
    publish(site, late)
    run("ingest", home, site, "understat,openfootball", late)
    said = run("ingest", home, site, "openfootball", "2022-10-02", 1, "2020-").stderr
    assert "EPL 2022/23 is behind in every source: none has it" in said
    assert "EPL 2021/22 lacks the result of" in said


@pytest.mark.parametrize("carrier", ["export", "archive"])
def test_results_go_to_another_home(home, site, tmp_path, carrier):
    run("ingest", home, site, "understat")
    publish(site, date(2022, 2, 20), lambda season, matches: matches[-1].update(status="cancelled"))
    run("ingest", home, site, "openfootball", "2022-02-20")
    cli("export", tmp_path / "export", "--format", "csv", home=home)
    load(other := HomeFolder(tmp_path / "other"), {"export": tmp_path / "export"}.get(carrier, home.path))  # fmt: skip
    query = (
        "select match_id, match_date, home_goals, data_status, called_off from matches order by all"
    )
    assert rows(other, query) == rows(home, query)


def test_an_import_overrules_openfootball_and_the_other_score_stays_in_sight(home, site, save):
    publish(site, change=lambda season, matches: matches[0].update(score=[7, 7]))
    run("ingest", home, site, "openfootball", seasons="2021")
    ((day, host, guest),) = rows(home, "select match_date, home_team, away_team from matches where home_goals = 7")  # fmt: skip
    for goals, disputed in ((5, "7-7"), (6, "7-7"), (7, None)):
        table = f"date,home_team,away_team,home_goals,away_goals\n{day},{host},{guest},{goals},7\n"
        load(home, save("result.csv", table), "--league", "EPL", "--replace")
        found = rows(
            home, "select home_goals, disputed_score, source from matches where away_goals = 7"
        )
        assert found == [(goals, disputed, "import")]


def test_every_frozen_forecast_follows_two_clubs_that_the_source_renames(home, site):
    def rename_the_next_two(season, matches):
        pair = matches[8]["team1"], matches[8]["team2"]
        for match in matches:
            for side in ("team1", "team2"):
                match[side] = f"Unknown {match[side][::-1]}" if match[side] in pair else match[side]

    frozen = "select match_id < 0, home_xg from forecasts where not is_backtest and made_on = '2022-02-01' order by all"
    chances = "select title_prob from season_forecasts semi join teams using (team_id) where made_on = '2022-02-01' order by all"
    publish(site, change=rename_the_next_two)
    run("run", home, site, "openfootball", "2022-02-01", seasons="2021")
    before = rows(home, frozen), rows(home, chances)
    assert list(map(len, before)) == [2, 4]
    publish(site)
    said = run("run", home, site, "openfootball", "2022-02-02", seasons="2021").stderr
    assert (rows(home, frozen), rows(home, chances)) == before and "left out" not in said

    min(home.archive.glob("results/*/*")).unlink()  # and with it, all that links the old names
    for _ in range(2):
        said = run("ingest", home, site, "openfootball", "2022-02-02", seasons="2021").stderr
        assert said.count("These frozen forecasts are left out") == 2 and "Unknown " in said


def test_a_stray_score_does_not_hide_that_a_source_is_behind(home, site, monkeypatch):
    monkeypatch.setattr("flows.runs.checking._MOST_LATE_FIXTURES", 2)
    publish(site, change=lambda season, matches: matches[-1].update(score=[1, 0]))
    said = run("ingest", home, site, "openfootball", "2022-03-20", status=1, seasons="2021").stderr
    assert "behind in every source" in said
    cli("status", "--max-age", 2, home=home)  # it published, so the schedule is alive
