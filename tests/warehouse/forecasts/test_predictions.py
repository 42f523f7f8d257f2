import json
from datetime import date, timedelta

import numpy as np
import pytest

import warehouse
from etl.simulation.league import SimulatedLeague
from tests.helpers import cli, contents, load, rows, run_pipeline, shots_of, value
from warehouse import WarehouseError

FIGURES = [
    "home_xg",
    "away_xg",
    "draw_prob",
    "likeliest_home_goals",
    "over_2_5_prob",
    "both_score_prob",
]


@pytest.mark.parametrize("which", ["not is_backtest", "is_backtest and season = 2020"])
def test_a_prediction_equals_the_stored_forecast(modelled, which):
    query = f"select home_team, away_team, made_on, {', '.join(FIGURES)} from forecasts where {which} order by match_id limit 8"
    for home, away, day, *stored in rows(modelled, query):
        found = warehouse.predict(home, away, as_of=day, home=modelled.path)
        assert found[FIGURES].iloc[0].tolist() == pytest.approx(stored, abs=1e-9)


def test_neutral_ground_favours_neither(modelled):
    one, other = value(modelled, "select list(team_id)[:2] from team_ratings")
    there, back = (
        warehouse.predict(*pair, neutral=True, home=modelled.path)
        for pair in ((one, other), (other, one))
    )
    assert there["home_win_prob"][0] == pytest.approx(back["away_win_prob"][0])
    assert there["home_xg"][0] < warehouse.predict(one, other, home=modelled.path)["home_xg"][0]


def test_clubs_of_different_leagues_are_refused(modelled_copy, tmp_path):
    shots_of(SimulatedLeague("Serie_A", clubs=4), 2020).to_csv(tmp_path / "Serie_A.csv")
    load(modelled_copy, tmp_path / "Serie_A.csv")
    clubs = value(modelled_copy, "select [min(team), max(team)] from teams")
    assert "within one league" in cli("predict", *clubs, home=modelled_copy, status=1).stderr


def test_a_match_has_one_last_forecast_and_the_command_shows_a_past_one(modelled):
    assert value(modelled, "select count(*) from last_forecasts") == value(
        modelled, "select count(distinct match_id) from forecasts"
    )
    match_id = value(modelled, "select min(match_id) from matches")
    (row,) = json.loads(
        cli("forecasts", "--match", match_id, "--format", "json", home=modelled).stdout
    )
    assert row["is_backtest"] and 0 < row["over_2_5_prob"] < 1


def test_the_history_of_ratings_ends_at_the_ratings(modelled):
    assert value(modelled, "select count(*) from team_rating_history") == value(
        modelled, "select count(*) from team_matches"
    )
    columns = "select team_id, attack, defence, level from {} where rated_on = (select max(rated_on) from team_ratings) order by 1"
    assert rows(modelled, columns.format("team_rating_history")) == rows(
        modelled, columns.format("team_ratings")
    )


def test_the_stored_season_is_the_functions_and_adds_up(modelled, big_site):
    found = warehouse.season(
        "Premier League", "2021/22", as_of=big_site.today, home=modelled.path
    ).sort_values("team_id")
    columns = [
        "team_id",
        "expected_points",
        "points_low",
        "points_high",
        "title_prob",
        "relegation_prob",
    ]
    assert rows(modelled, f"select {', '.join(columns)} from season_forecasts order by 1") == [
        *found[columns].itertuples(index=False, name=None)
    ]
    assert found[
        ["title_prob", "top_four_prob", "relegation_prob"]
    ].sum().tolist() == pytest.approx([1, 4, 3])
    grid = np.array(found["position_probs"].tolist())
    assert grid.sum(axis=0) == pytest.approx(1) and grid.sum(axis=1) == pytest.approx(1)
    assert (found["points"] <= found["points_low"]).all()


def test_a_finished_season_is_its_table_and_is_certain(modelled):
    for season in (2019, 2020):
        found = warehouse.season("EPL", season, home=modelled.path)
        table = rows(modelled, f"select team_id, points from league_table('EPL', {season})")
        assert [*zip(found["team_id"], found["points_high"], strict=True)] == table
        assert found["title_prob"].tolist() == [1] + [0] * 11


def test_shots_alone_give_the_same_season_and_later_results_change_nothing(
    modelled, home, tmp_path
):
    day = date(2020, 1, 1)
    shots = shots_of(SimulatedLeague("EPL"), 2019)
    shots[shots["date"] < str(day)].to_csv(tmp_path / "EPL.csv")
    load(home, tmp_path / "EPL.csv")
    ours, whole = (
        warehouse.season("EPL", 2019, as_of=day, home=h.path).set_index("team")
        for h in (home, modelled)
    )
    assert (ours["expected_points"] - whole["expected_points"]).abs().max() < 0.3


def test_a_quiet_night_adds_no_season_forecast_and_a_ruling_does(modelled_copy, big_site):
    home, before = modelled_copy, contents(modelled_copy, "season_forecasts", "season_positions")
    run_pipeline("model", home, today=big_site.today + timedelta(1))
    assert contents(home, *before) == before
    leader = value(home, "select arg_max(team, title_prob) from season_forecasts")
    home.rulings.write_text(
        f"league,season,kind,team,points_deducted\nEPL,2021,deduction,{leader},90\n"
    )
    run_pipeline("model", home, today=big_site.today + timedelta(2))
    query = f"select title_prob, relegation_prob from season_forecasts where team = '{leader}' order by made_on"
    assert rows(home, query)[1:] == [(0, 1)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("MLS",), "no league 'MLS'"),
        (("EPL", 2015), "does not have"),
        (("EPL", "soon"), "not a season"),
    ],
)
def test_a_season_that_is_not_held(modelled, arguments, cause):
    with pytest.raises(WarehouseError, match=cause):
        warehouse.season(*arguments, home=modelled.path)
