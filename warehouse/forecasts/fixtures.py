"""The ratings, the backtest, and the forecasts for coming fixtures."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa

from warehouse.connection import Connection
from warehouse.database import definitions, schema
from warehouse.forecasts import DAYS_AHEAD
from warehouse.forecasts.history import SETTINGS, ratings_on, results_before
from warehouse.model import Floats, Ints, ratings
from warehouse.model.score_grids import score_grids, summarise

_NAMES = ["match_id", "league", "season", "match_date", "home_team", "away_team"]


def write_backtest(db: Connection, history: pd.DataFrame) -> None:
    """Walk through each league's results, and insert the ratings and each match's forecast."""
    for league, played in history[history["is_played"]].groupby("league"):
        _write_league(db, league, played)


def _write_league(db: Connection, league: str, played: pd.DataFrame) -> None:
    clubs, dates = played[["home_id", "away_id"]].to_numpy(), played["match_date"].to_numpy()
    rated: list[Floats] = []
    days: list[Ints] = []

    def note(state: ratings.Ratings, today: Ints) -> None:
        rated.append(state.of_clubs(sorted({*clubs[today].ravel().tolist()})))
        days.append(np.full(len(rated[-1]), today[0]))

    expected, last = ratings.walk(played, SETTINGS, note)
    rows, _ = _rows(played, expected)
    before = np.searchsorted(dates, dates) - 1
    rows = rows.assign(made_on=dates, results_to=pd.Series(dates[before]).where(before >= 0))
    schema.insert(db, "main.forecasts", rows.assign(is_backtest=True))
    names = dict(db.execute("select team_id, team from main.teams").fetchall())

    def named(values: Floats, rated_on: object) -> pd.DataFrame:
        frame = pd.DataFrame(values, columns=ratings.RATING_COLUMNS).astype({"team_id": int})
        return frame.assign(league=league, team=frame["team_id"].map(names), rated_on=rated_on)

    schema.insert(
        db, "main.team_rating_history", named(np.vstack(rated), dates[np.concatenate(days)])
    )
    latest = named(last.of_clubs(sorted(last.current_clubs())), dates[-1])
    schema.insert(
        db,
        "main.team_ratings",
        latest.assign(low_score_rho=SETTINGS.low_score_rho, goal_trials=SETTINGS.goal_trials),
    )


def changed_forecasts(db: Connection, history: pd.DataFrame, today: date) -> pa.Table | None:
    """Forecast the unplayed fixtures of the next two weeks, and return the ones to freeze.

    A fixture is frozen again only when its forecast has changed, and at most once a day.
    """
    window = f"match_date between date '{today}' and date '{today + timedelta(DAYS_AHEAD)}'"
    is_on = "not is_played and called_off is null"
    coming = db.execute(f"select match_id from main.matches where {is_on} and {window}").df()
    if coming.empty:
        return None
    db.register("made", forecast_on(history, coming["match_id"], today))
    changed = db.sql(definitions.step("changed_forecasts")).to_arrow_table()
    return changed if len(changed) else None


def forecast_on(history: pd.DataFrame, match_ids: pd.Series, day: date) -> pd.DataFrame:
    """Forecast some matches from the results before a day. Each row has its flat `grid`."""
    made = []
    fixtures = history[history["match_id"].isin(match_ids)]
    for (league, season), due in fixtures.groupby(["league", "season"]):
        earlier = results_before(history[history["league"] == league], day)
        state, results_to = ratings_on(earlier, day, season), earlier["match_date"].max()
        expected = state.expected(due["home_id"].to_numpy(), due["away_id"].to_numpy())
        rows, grids = _rows(due, expected)
        made.append(rows.assign(results_to=results_to, grid=[grid.ravel() for grid in grids]))
    return pd.concat(made).assign(made_on=day)


def _rows(matches: pd.DataFrame, expected: Floats) -> tuple[pd.DataFrame, Floats]:
    grids = score_grids(expected, SETTINGS)
    return matches[_NAMES].reset_index(drop=True).join(summarise(expected, grids)), grids
