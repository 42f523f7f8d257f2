import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import warehouse
from tests.helpers import ROOT
from warehouse.forecasts.history import SETTINGS, match_history
from warehouse.model import ratings
from warehouse.model.score_grids import GRID_SIZE, draw_scores, score_grids


@pytest.fixture(scope="module")
def played(modelled):
    with warehouse.connect(modelled.path) as db:
        history = match_history(db)
    return history[history["is_played"]]


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_later_results_change_no_earlier_forecast(played, share):
    cut = played["day"].iloc[int(share * len(played))]
    changed = played.copy()
    changed.loc[changed["day"] >= cut, ["home_goals", "home_xg"]] = 6
    moved = ratings.walk(played, SETTINGS)[0] != ratings.walk(changed, SETTINGS)[0]
    assert not moved[played["day"] <= cut].any()
    assert moved[played["day"] > cut].all()


def league(*matches):
    columns = ["day", "season", "home_id", "away_id", "home_goals", "away_goals"]
    return pd.DataFrame(matches, columns=columns).assign(home_xg=np.nan, away_xg=np.nan)


def test_recent_matches_count_for_more():
    early, late = (1, 2, 3, 0), (1, 2, 0, 3)
    rising = league((0, 2020, *late), (250, 2020, *early))
    fading = league((0, 2020, *early), (250, 2020, *late))
    settings = ratings.Settings(daily_drift=0.02)
    assert (
        ratings.walk(rising, settings)[1].of_clubs([1])[0, 2]
        > 0
        > ratings.walk(fading, settings)[1].of_clubs([1])[0, 2]
    )


def test_a_promoted_club_starts_as_the_underdog():
    matches = league(
        (0, 2020, 1, 2, 1, 1),
        (7, 2020, 2, 1, 1, 1),
        (400, 2021, 3, 1, None, None),
        (401, 2021, 1, 3, None, None),
    )
    (as_host, hosts_guest), (guests_host, as_guest) = ratings.walk(matches, SETTINGS)[0][2:]
    assert as_host < guests_host and as_guest < hosts_guest
    assert as_host > as_guest


def test_the_low_score_correction_adds_draws_and_keeps_each_sides_goals():
    grid = score_grids(np.array([[1.5, 1.1]]), SETTINGS)[0]
    trials = SETTINGS.goal_trials
    home, away = binom.pmf(np.arange(GRID_SIZE), trials, [[1.5 / trials], [1.1 / trials]])
    assert grid[1, 1] == pytest.approx(home[1] * away[1] * (1 - SETTINGS.low_score_rho))
    assert grid.sum(axis=1) == pytest.approx(home) and grid.sum(axis=0) == pytest.approx(away)


def test_the_simulation_draws_scores_with_the_chances_of_the_grid():
    settings, count = replace(SETTINGS, low_score_rho=-0.2), 500_000
    scores = draw_scores(
        np.random.default_rng(0), np.full(count, 2.1), np.full(count, 0.8), settings
    )
    drawn = np.histogram2d(*scores, np.arange(GRID_SIZE + 1))[0] / count
    assert drawn == pytest.approx(score_grids(np.array([[2.1, 0.8]]), settings)[0], abs=0.0015)


def test_forecasts_follow_a_change_in_how_often_chances_go_in():
    days = [(day, 2020, 1 + day % 2, 2 - day % 2, 1, 1) for day in range(2000)]
    expected, _ = ratings.walk(league(*days).assign(home_xg=1.4, away_xg=1.4), SETTINGS)
    assert expected[-100:].mean() == pytest.approx(1, abs=0.02)


def test_fixture_lists_alone_are_enough(played):
    listed = played.drop(columns=played.filter(regex="on_target|root|penalty|set_piece").columns)
    assert len(listed.columns) < len(played.columns)
    with_shots, without = (ratings.walk(part, SETTINGS)[0].ravel() for part in (played, listed))
    assert 0.9 < np.corrcoef(with_shots, without)[0, 1] < 1


def test_the_formula_in_the_docs_gives_the_stored_forecasts(modelled):
    query = re.search(
        r"(?s)## From ratings.*?```sql\n(.*?);", (ROOT / "docs/forecasts.md").read_text("utf-8")
    )[1]
    with warehouse.connect(modelled.path) as db:
        worked = db.execute(f"from ({query}) order by all").fetchall()
        stored = db.execute("""
            select match_id, home_goals, away_goals, prob from forecast_probabilities
            where home_goals < 6 and away_goals < 6 order by all
        """).fetchall()
    held = {row[:3]: row[3] for row in worked}
    assert stored and [held[row[:3]] for row in stored] == pytest.approx(
        [row[3] for row in stored], abs=1e-7
    )


def test_the_query_in_the_docs_prices_a_backtest_row_as_markets_does(modelled):
    page = (ROOT / "docs/forecasts.md").read_text(encoding="utf-8")
    query = re.search(r"(?s)## Markets.*?```sql\n(.*?);", page)[1].replace("2022", "2020")
    with warehouse.connect(modelled.path) as db:
        ((home, away, day, *priced),) = db.execute(f"""
            select home_team, away_team, match_date, prob, push_prob, fair_odds
            from ({query}) join matches using (match_id) order by match_id desc limit 1
        """).fetchall()
    markets = warehouse.markets(home, away, as_of=day, home=modelled.path)
    row = markets.query("market == 'asian_handicap' and line == -0.75 and side == 'home'")
    assert priced == pytest.approx(row[["prob", "push_prob", "fair_odds"]].iloc[0].tolist())
