"""The three steps of modelling: choosing or fitting xG, scoring, and forecasting."""

import logging
from dataclasses import dataclass, field
from datetime import date

from etl.archive.imports import read_withdrawals
from flows.runs import console
from flows.runs.stages import ModelRequest
from warehouse.connection import Connection
from warehouse.errors import TooFewShotsError
from warehouse.forecasts.tables import Forecasts, write_forecasts
from warehouse.home import HomeFolder
from warehouse.resources import allow_memory_for_every_shot
from warehouse.xg import selection
from warehouse.xg.scoring import write_scores
from warehouse.xg.store import ModelStore, Selection

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ChosenModel:
    selection: Selection | None
    problems: list[str] = field(default_factory=list)


NOT_CHOSEN = ChosenModel(None)
NOT_FORECAST = Forecasts({}, [])


def model_store(home: HomeFolder) -> ModelStore:
    withdrawals = read_withdrawals(home.archive)
    return ModelStore(
        home, [(each.withdrawn.imported_at, each.withdrawn_at) for each in withdrawals]
    )


def choose_model(db: Connection, store: ModelStore, request: ModelRequest | None) -> ChosenModel:
    """Choose or fit the model. With too few shots for a fit, fall back on the one in use."""
    allow_memory_for_every_shot(db)
    try:
        if request is None:
            return ChosenModel(selection.model_in_use_or_refit(db, store, console.track))
        if request.refit:
            return ChosenModel(selection.fit_model(db, store, console.track))
        return ChosenModel(selection.choose_model(db, store, console.track, request.use))
    except TooFewShotsError as error:
        fallback = selection.model_in_use_if_usable(store)
        if request and request.needs_model:
            return ChosenModel(fallback, [str(error)])
        log.warning("No xG model was fitted. %s", error)
        return ChosenModel(fallback)


def score(db: Connection, store: ModelStore, model: ChosenModel) -> dict[str, int]:
    assert model.selection
    return {"matches_scored": write_scores(db, store, model.selection)}


def forecast(db: Connection, home: HomeFolder, request: ModelRequest | None) -> Forecasts:
    """Remake the tables of ratings and forecasts. Only a request freezes new forecasts."""
    allow_memory_for_every_shot(db)
    today = request.today if request else None
    if today and today > date.today():
        log.warning("No forecast is frozen for %s, because that day has not come yet.", today)
        today = None
    return write_forecasts(db, home.forecasts, today)
