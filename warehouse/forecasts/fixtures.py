"""Writing the ratings, the backtest, and the frozen forecasts for coming fixtures."""

import hashlib
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from warehouse.build import definitions, schema
from warehouse.build.publish import Draft
from warehouse.connection import Connection, scalar
from warehouse.forecasts import DAYS_AHEAD, frozen
from warehouse.forecasts.history import SETTINGS, match_history, ratings_on, results_before
from warehouse.model import Floats, Ints, ratings
from warehouse.model.score_grids import score_grids, summarise

_NAMES = ["match_id", "league", "season", "match_date", "home_team", "away_team"]
_TABLES = ("forecasts", "forecast_probabilities", "team_ratings", "team_rating_history")


def write_backtest(draft: Draft) -> None:
    """Remake `forecasts` from a walk through history and the frozen files, and the ratings."""
    db, files = draft.db, frozen.files(draft.home.forecasts)
    if schema.get_state(db, "forecasts") == _inputs(db, files):
        return
    for table in _TABLES:
        schema.replace_rows(db, f"main.{table}", [])
    history = match_history(db)
    for league, played in history[history["is_played"]].groupby("league"):
        _write_league(db, league, played)
    tables = frozen.read(files, draft.problems)
    frozen.insert_fixtures(db, tables)
    schema.refresh(db, ["main.forecasts"])
    schema.set_state(db, "forecasts", _inputs(db, files) if len(tables) == len(files) else "")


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
    schema.insert(db, "main.team_ratings", latest.assign(low_score_rho=SETTINGS.low_score_rho))


def _inputs(db: Connection, files: list[Path]) -> str:
    names = sorted(file.name for file in files)
    return hashlib.sha256(repr((schema.get_state(db, "archive"), names)).encode()).hexdigest()


def freeze_coming(draft: Draft, today: date) -> date:
    """Forecast the unplayed fixtures of the next two weeks, and freeze those that have changed.

    Returns the next day on which the same data could give another forecast.
    """
    db, folder = draft.db, draft.home.forecasts
    window = f"match_date between date '{today}' and date '{today + timedelta(DAYS_AHEAD)}'"
    is_on = "not is_played and called_off is null"
    coming = db.execute(f"select match_id from main.matches where {is_on} and {window}").df()
    if coming.empty:
        return _next_change(db, today)
    history, made = match_history(db), []
    fixtures = history[history["match_id"].isin(coming["match_id"])]
    for (league, season), due in fixtures.groupby(["league", "season"]):
        earlier = results_before(history[history["league"] == league], today)
        state, results_to = ratings_on(earlier, today, season), earlier["match_date"].max()
        rows, grids = _rows(
            due, state.expected(due["home_id"].to_numpy(), due["away_id"].to_numpy())
        )
        made.append(rows.assign(results_to=results_to, grid=[grid.ravel() for grid in grids]))
    db.register("made", pd.concat(made).assign(made_on=today))
    if len(changed := db.sql(definitions.step("changed_forecasts")).to_arrow_table()):
        file = frozen.new_file(folder, today)
        frozen.insert_fixtures(db, [changed])
        if schema.get_state(db, "forecasts"):
            schema.set_state(db, "forecasts", _inputs(db, [*frozen.files(folder), file]))
        draft.once_checked.append(lambda: frozen.write(file, changed))
    # A match is frozen once a day, so a second change today waits for tomorrow.
    db.register("made", pd.concat(made).assign(made_on=(tomorrow := today + timedelta(1))))
    is_waiting = db.execute(definitions.step("changed_forecasts")).fetchall()
    return tomorrow if is_waiting else _next_change(db, today)


def _next_change(db: Connection, today: date) -> date:
    db.execute(f"set variable today = date '{today}'; set variable days_ahead = {DAYS_AHEAD}")
    day: date = scalar(db, definitions.step("next_change"))
    return day


def _rows(matches: pd.DataFrame, expected: Floats) -> tuple[pd.DataFrame, Floats]:
    grids = score_grids(expected, SETTINGS.low_score_rho)
    return matches[_NAMES].reset_index(drop=True).join(summarise(expected, grids)), grids
