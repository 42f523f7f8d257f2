"""The model step: choose or fit the xG model, then write everything that depends on it."""

import gc
import hashlib
import logging
from datetime import date

from warehouse.build import schema
from warehouse.connection import Connection
from warehouse.forecasts import fixtures as forecasting
from warehouse.home import Home
from warehouse.progress import Tracker
from warehouse.xg import scoring, training
from warehouse.xg.store import Card, ModelStore, Selection

log = logging.getLogger(__name__)

UNPIN = "auto"


def choose_model(
    db: Connection, home: Home, track: Tracker, *, refit: bool = False, use: str | None = None
) -> Card:
    """`use` pins a saved model. A refit, or `use="auto"`, takes the pin off."""
    store = ModelStore(home)
    if use and use != UNPIN:
        card = store.card(use)
        store.select(Selection(use, is_pinned=True))
        return card
    if not store.has_been_used:
        store.select(Selection())
    if not refit and (current := store.current()):
        if store.selection().is_pinned and use != UNPIN:
            return current
        if not (reason := training.why_stale(db, current)):
            store.select(Selection(current.model_id))
            return current
        log.info("Model %s is stale: %s.", current.model_id, reason)
    card = training.train(db, store, track)
    gc.collect()  # LightGBM leaves its matrices in reference cycles, and scoring needs the room
    store.select(Selection(card.model_id))
    log.info("Fitted model %s on %s attempts.", card.model_id, f"{card.attempts:,}")
    for row in card.quality["model_metrics"]:
        log.info(
            "  %-9s log loss %.4f, xG per goal %.2f, tested on %s",
            *(row["model"], row["log_loss"], row["xg_per_goal"] or 0, row["tested_on"]),
        )
    return card


def write_results(db: Connection, home: Home, today: date | None) -> None:
    """Bring xG, scorelines and forecasts up to date. With no `today`, none is newly frozen."""
    store = ModelStore(home)
    if not store.has_been_used:
        return
    card, data = store.current(), schema.get_state(db, "archive")
    scored = f"{data} {card and card.model_id}"
    if card and schema.get_state(db, "scored") != scored:
        scoring.score(db, store, card)
        schema.set_state(db, "scored", scored)
    scoring.write_model_tables(db, store)
    if schema.get_state(db, "forecasts") != _forecast_inputs(data, home):
        forecasting.write_backtest(db, home)
    if today:
        forecasting.freeze_coming(db, home, today)
    schema.set_state(db, "forecasts", _forecast_inputs(data, home))


def _forecast_inputs(data: str | None, home: Home) -> str:
    files = sorted(path.name for path in home.forecasts.glob("*.parquet"))
    return hashlib.sha256(repr((data, files, forecasting.SETTINGS)).encode()).hexdigest()
