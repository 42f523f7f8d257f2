from datetime import date, timedelta

import pytest

from etl.simulation.league import SimulatedLeague
from tests.helpers import FaultySite, cli, contents, rows, run_pipeline, value
from warehouse import connect
from warehouse.home import HomeFolder
from warehouse.xg.store import ModelStore
from warehouse.xg.training import why_stale

SCORES = ("shot_xg", "expected_scorelines", "scoreline_probabilities", "scoreline_comparison")
MODEL = "select model_id from freshness"


@pytest.fixture
def later(big_site):
    """The site behind `modelled`, free to move on in time."""
    site = FaultySite([SimulatedLeague("EPL")], big_site.seasons, big_site.today)
    with site.served() as site.url:
        yield site


def night(home, site, today, **options):
    site.today = today
    run_pipeline("nightly", home, site, seasons="2019-2021", **options)


def test_every_attempt_and_match_is_scored(modelled):
    assert rows(
        modelled, "select count(*) = count(xg), count(*) = count(blend_xg) from shot_details"
    ) == [(True, True)]
    assert value(modelled, "select count(*) from expected_scorelines") == value(
        modelled, "select sum(played) from coverage"
    )
    assert rows(modelled, "select model, split, tested_on from model_metrics order by 1") == [
        (name, "holdout", "2020/21") for name in ("blend", "shotbase", "understat")
    ]
    assert value(modelled, """
        select max(abs(home_running_xg - home_xg)) from expected_scorelines
        join (from running_xg qualify shot_id = max(shot_id) over (partition by match_id)) using (match_id)
    """) < 1e-9  # fmt: skip


def test_a_refit_on_the_same_data_gives_the_same_numbers(modelled_copy):
    before = contents(modelled_copy, *SCORES, "model_metrics")
    modelled_copy.database.unlink()
    run_pipeline("model", modelled_copy, refit=True)
    assert contents(modelled_copy, *before) == before


def test_a_few_new_matches_keep_the_model_and_equal_a_rebuild(modelled_copy, later):
    model = value(modelled_copy, MODEL)
    night(modelled_copy, later, date(2022, 3, 20))
    assert value(modelled_copy, MODEL) == model
    stepwise = contents(modelled_copy)
    cli("rebuild", home=modelled_copy)
    assert contents(modelled_copy) == stepwise


def test_a_finished_season_makes_the_model_stale_unless_it_is_pinned(modelled_copy, later):
    home, first = modelled_copy, value(modelled_copy, MODEL)
    night(home, later, date(2022, 6, 1), use=first)
    night(home, later, date(2022, 6, 2))
    assert rows(home, "select model_id, is_pinned from models") == [(first, True)]
    pinned = contents(home, *SCORES)
    night(home, later, date(2022, 6, 3), use="auto")
    assert value(home, MODEL) != first
    assert rows(home, "select distinct tested_on from model_metrics") == [("2021/22",)]
    cli("model", "--use", first, home=home)
    assert contents(home, *SCORES) == pinned
    unknown = cli("model", "--use", "../x", home=home, status=1)
    assert first in unknown.stderr


def test_one_season_is_tested_on_folds_and_growth_makes_it_stale(home, big_site, modelled, capsys):
    run_pipeline("nightly", home, big_site)
    assert "five folds by match instead" in capsys.readouterr().err
    assert rows(home, "select distinct split from model_metrics") == [("folds",)]
    card = ModelStore(home).card(value(home, MODEL))
    with connect(home.path) as own, connect(modelled.path) as larger:
        assert why_stale(own, card) is None
        assert "attempts have grown" in why_stale(larger, card)


def test_too_few_shots_are_still_published(home, site, capsys):
    run_pipeline("nightly", home, site)
    assert "needs 2,000 attempts" in capsys.readouterr().err
    assert rows(home, "select count(*) > 0, count(xg) from shot_details") == [(True, 0)]
    assert value(home, "select count(*) from forecasts") == 12
    cli("model", home=HomeFolder(home.path), status=1)


def test_forecasts_cover_two_weeks_and_stay_frozen(modelled_copy, later):
    home, first_day = modelled_copy, later.today
    live = f"from forecasts where not is_backtest and made_on = '{first_day}' order by match_id"
    made = rows(home, live)
    window = f"match_date between '{first_day}' and '{first_day + timedelta(14)}'"
    assert (
        [row[:1] for row in made]
        == rows(home, f"select match_id from matches where {window} order by 1")
        != []
    )
    night(home, later, first_day + timedelta(1))
    assert value(home, "select count(*) - count(distinct match_id) from forecasts") == 0
    night(home, later, first_day + timedelta(30))
    home.database.unlink()
    cli("rebuild", home=home)
    assert rows(home, live) == made
    assert value(home, "select sum(matches) from forecast_metrics where not is_backtest") >= len(
        made
    )
    assert value(home, "select count(*) from forecasts where is_backtest") == value(
        home, "select sum(played) from coverage"
    )


def test_a_placeholders_figures_reach_no_forecast(tmp_path, site):
    def forecasts(goals, xg):
        def award(path, payload):
            if "League" in path:
                payload["dates"][0].update(goals=goals, xG=xg, forecast={"w": 1, "d": 0, "l": 0})
            return payload

        site.fault, home = award, HomeFolder(tmp_path / goals["a"])
        run_pipeline("nightly", home, site)
        return contents(home, "forecasts", "team_ratings")

    won = {"h": "5", "a": "1"}
    assert forecasts({"h": "0", "a": "3"}, {"h": "0", "a": "0"}) == forecasts(won, won)
