"""The mirror's shots with openfootball's results, and Understat's return."""

import pytest
from fastapi.testclient import TestClient

from benchmarks.harness import SHARED, replay
from tests.helpers import cli, rows, value
from warehouse.web.app import create_app


def test_a_current_warehouse_with_no_request_to_understat(home):
    scope = ("--source", "mirror,openfootball", "--seasons", "2014-", "--today", "2026-03-01")
    with replay("--as-of", "2026-03-01") as source:
        said = cli("run", *scope, *source.options, home=home).stderr
        assert source.requests("match") == source.requests("league") == 0
    assert "La_liga 2024/25 lacks the result of 10" in said and "new club" not in said
    assert value(home, "select count(*) from shots") == 408_661
    pairings = "count(distinct (league, season, home_team_id, away_team_id))"
    assert rows(home, f"select count(*), {pairings} from matches") == [(21_690, 21_690)]
    columns = "league, season, team_id, position, played, points, goals_for, goals_against"
    official = f"select {columns} from '{SHARED}/reference/official_tables.csv' order by all"
    ours = f"select {columns} from league_tables where season <= 2022 order by all"
    assert rows(home, ours) == rows(home, official)
    client = TestClient(create_app(home, value(home, "select max(made_on) from forecasts")), base_url="http://127.0.0.1")  # fmt: skip
    for league in ("EPL", "La_liga", "Bundesliga", "Serie_A", "Ligue_1"):
        found = client.get(f"/api/leagues/{league}/2025").json()
        assert len(found["forecasts"]) > 15
        assert sum(club["title_prob"] for club in found["chances"]) == pytest.approx(1)
        assert "with results up to 28 Feb 2026" in client.get(f"/leagues/{league}/2025").text


def test_understat_takes_over_a_season_and_its_forecasts(home):
    frozen = "select made_on, home_team, away_team, home_xg from forecasts where not is_backtest"
    for day, name in (("2023-03-01", "openfootball"), ("2023-03-20", "understat")):
        before = set(rows(home, frozen)) if name == "understat" else set()
        with replay("--as-of", day) as source:
            cli(
                "run",
                "--source",
                name,
                "--seasons",
                2022,
                "--today",
                day,
                *source.options,
                home=home,
            )
    assert rows(home, "select count(*), count_if(match_id < 0) from matches") == [(1826, 0)]
    assert len(before) > 90 and before < set(rows(home, frozen))


def test_the_backtest_on_goals_alone(home):
    with replay() as source:
        cli("run", "--source", "openfootball", *source.options, home=home)
    rps = "select sum(rps * matches) / sum(matches) from forecast_metrics where season >= 2019"
    assert value(home, rps) < 0.2035
