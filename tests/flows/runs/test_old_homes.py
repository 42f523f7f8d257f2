"""A home written by each release opens whole. tests/homes/write_home.py made them."""

import tarfile
from datetime import date

import pytest

from tests.helpers import ROOT, cli, rows, value
from warehouse.home import HomeFolder

# Format 3 changes the negative ids of clubs that only a shot table names.
STORED = [
    "select match_id, league, season, match_date, home_team, away_team, greatest(home_team_id, -1), greatest(away_team_id, -1), home_goals, away_goals, data_status, understat_home_xg from matches",
    "select shot_id, match_id, minute, greatest(team_id, -1), team, player, x, y, result, last_action, understat_xg from shots",
    "select match_id, player_id, team_id, minutes from appearances",
    "select match_id, origin, archive_file from match_versions",
    "select shot_id, round(xg, 9), round(blend_xg, 9), model_id from shot_xg",
    "select match_id, round(home_xg, 9), round(home_win_prob, 9) from expected_scorelines",
    "select match_id, made_on, home_xg, home_win_prob from forecasts where not is_backtest and made_on <= '2022-03-10'",
    "select match_id, made_on, home_goals, away_goals, prob from forecast_probabilities where made_on <= '2022-03-10'",
    "select model_id, attempts from models",
    "select run_id, outcome from runs where command != 'rebuild' and command != 'model'",
    "select note, twice(id), (select count(*) from my_goals) from notes",
]
STORED_SINCE_FORMAT_2 = [
    "select match_id, source, other_home_xg from matches",
    "select match_id, home_team_id, away_team_id from matches where source != 'understat'",
    "select league, season, made_on, team_id, expected_points, title_prob from season_forecasts where made_on <= '2022-03-10'",
    "select league, season, made_on, team_id, position, prob from season_positions where made_on <= '2022-03-10'",
    "select run_id, match_id, change from match_changes",
    "select team, points_deducted from rulings",
    "select team_id from team_aliases where alias = 'Les Aiglons'",
]


def stored(home, release):
    queries = STORED if release == "format_1" else STORED + STORED_SINCE_FORMAT_2
    return [rows(home, f"{query} order by all") for query in queries]


@pytest.fixture(params=["format_1", "format_2"])
def release(request):
    return request.param


@pytest.fixture
def old(release, home):
    with tarfile.open(ROOT / f"tests/homes/{release}.tar.xz") as packed:
        packed.extractall(home.path, filter="data")
    return HomeFolder(home.path)


@pytest.mark.parametrize("command", ["rebuild", "model"])
def test_an_old_home_opens_whole(old, release, command):
    before = stored(old, release)
    assert all(before)
    same_model = ("--use", value(old, "select model_id from models"), "--today", date(2022, 3, 11))
    cli(command, *(same_model if command == "model" else ()), home=old)
    assert stored(old, release) == before


def test_an_old_model_is_refitted_once_and_stays_usable(old):
    first, before = (
        value(old, "select model_id from models"),
        rows(old, STORED[4] + " order by all"),
    )
    assert "an earlier version" in cli("model", home=old).stderr
    assert "Fitted" not in cli("model", home=old).stderr
    assert value(old, "select count(*) from models") == 2
    cli("model", "--use", first, home=old)
    assert rows(old, STORED[4] + " order by all") == before


def test_an_old_home_can_be_read_before_any_run(old, release):
    before = stored(old, release)
    for command in (["status"], ["sql", "from shots"], ["scorelines"]):  # the last upgrades it
        assert cli(*command, home=old).stdout
    assert stored(old, release) == before
