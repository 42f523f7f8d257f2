"""Writing the ratings, the backtest, and the frozen forecasts for coming fixtures."""

import hashlib
import logging
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from warehouse.build import definitions, schema
from warehouse.build.publish import Draft
from warehouse.connection import Connection
from warehouse.forecasts import frozen
from warehouse.model import Floats, ratings

log = logging.getLogger(__name__)

DAYS_AHEAD = 14
SETTINGS = ratings.Settings()
_NAMES = ["match_id", "league", "season", "match_date", "home_team", "away_team"]
_EPOCH = date(1970, 1, 1)


def match_history(db: Connection) -> pd.DataFrame:
    return db.execute(definitions.step("match_history")).df()


def write_backtest(draft: Draft) -> None:
    """Remake `forecasts` from a walk through history and the frozen files, and the ratings."""
    db, files = draft.db, frozen.files(draft.home)
    if schema.get_state(db, "forecasts") == _inputs(db, files):
        return
    for table in ("main.forecasts", "main.forecast_probabilities", "main.team_ratings"):
        schema.replace_rows(db, table, [])
    history = match_history(db)
    names = dict(db.execute("select team_id, team from main.teams").fetchall())
    for league, played in history[history["is_played"]].groupby("league"):
        expected, rated = ratings.walk(played, SETTINGS)
        rows, _ = _rows(played, expected)
        schema.insert(
            db, "main.forecasts", rows.assign(made_on=rows["match_date"], is_backtest=True)
        )
        labels = {"league": league, "rated_on": played["match_date"].max()}
        schema.insert(
            db, "main.team_ratings", rated.assign(team=rated["team_id"].map(names), **labels)
        )
    is_whole = frozen.load_all(draft)
    schema.refresh(db, ["main.forecasts"])
    schema.set_state(db, "forecasts", _inputs(db, files) if is_whole else "")


def _inputs(db: Connection, files: list[Path]) -> str:
    names = sorted(file.name for file in files)
    return hashlib.sha256(repr((schema.get_state(db, "archive"), names)).encode()).hexdigest()


def freeze_coming(draft: Draft, today: date) -> None:
    """Forecast the unplayed fixtures of the next two weeks, and freeze those that have changed."""
    db = draft.db
    window = f"match_date between date '{today}' and date '{today + timedelta(DAYS_AHEAD)}'"
    coming = db.execute(f"select match_id from main.matches where not is_played and {window}").df()
    if coming.empty:
        return
    if today > date.today():
        log.warning("No forecast is frozen for %s, because that day has not come yet.", today)
        return
    history, day = match_history(db), (today - _EPOCH).days
    fixtures = history[history["match_id"].isin(coming["match_id"])].assign(day=day)
    earlier = history[history["is_played"] & (history["day"] < day)]
    made = []
    for league, due in fixtures.groupby("league"):
        expected, _ = ratings.walk(pd.concat([earlier[earlier["league"] == league], due]), SETTINGS)
        rows, grids = _rows(due, expected[-len(due) :])
        made.append(rows.assign(grid=[grid.ravel() for grid in grids]))
    db.register("made", pd.concat(made).assign(made_on=today))
    if len(changed := db.sql(definitions.step("changed_forecasts")).to_arrow_table()):
        file = frozen.new_file(draft.home, today)
        frozen.insert(db, changed)
        if schema.get_state(db, "forecasts"):
            schema.set_state(db, "forecasts", _inputs(db, [*frozen.files(draft.home), file]))
        draft.once_checked.append(lambda: frozen.write(file, changed))


def _rows(matches: pd.DataFrame, expected: Floats) -> tuple[pd.DataFrame, Floats]:
    grids = ratings.score_grids(expected, SETTINGS)
    named = matches[_NAMES].reset_index(drop=True)
    return named.join(ratings.summarise(expected, grids)), grids
