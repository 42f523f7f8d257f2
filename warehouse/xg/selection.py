"""Choosing the xG model: the one in use, a pinned one, or a new fit."""

import logging

from warehouse.connection import Connection
from warehouse.errors import UnusableModelError
from warehouse.progress import Tracker
from warehouse.xg import training
from warehouse.xg.store import ModelStore, Selection

log = logging.getLogger(__name__)

UNPIN = "auto"


def model_in_use_or_refit(db: Connection, store: ModelStore, track: Tracker) -> Selection:
    """Return the model in use, if there is one. A new one is fitted only if that is unusable."""
    selection = store.selection()
    if selection.model_id is None or _is_usable(store, selection):
        return selection
    return fit_model(db, store, track)


def model_in_use_if_usable(store: ModelStore) -> Selection:
    selection = store.selection()
    if selection.model_id is None or _is_usable(store, selection):
        return selection
    return Selection(None)


def choose_model(db: Connection, store: ModelStore, track: Tracker, use: str | None) -> Selection:
    """Return the model in use, or fit a new one if there is none or it is unusable or stale.

    `use` is the id of a saved model to pin, or UNPIN. A pinned model is never called stale.
    """
    if use and use != UNPIN:
        store.verify(use)
        return Selection(use, is_pinned=True)
    selection = store.selection()
    if use == UNPIN:
        selection = Selection(selection.model_id)
    if selection.model_id is None or not _is_usable(store, selection):
        return fit_model(db, store, track)
    if selection.is_pinned:
        return selection
    if reason := training.why_stale(db, store.card(selection.model_id)):
        log.info("Model %s is stale: %s.", selection.model_id, reason)
        return fit_model(db, store, track)
    return Selection(selection.model_id)


def _is_usable(store: ModelStore, selection: Selection) -> bool:
    """Whether the selected model still loads, and has learnt from no import that is withdrawn."""
    assert selection.model_id
    try:
        card = store.card(selection.model_id)
        if store.has_seen_withdrawn_data(card) and not selection.is_pinned:
            log.info("Model %s has learnt from an import that is withdrawn.", card.model_id)
            return False
        store.verify(card.model_id)
    except UnusableModelError as error:
        if selection.is_pinned:
            log.warning("%s A new model is fitted, and the pin is off.", error)
        else:
            log.warning("%s A new model is fitted.", error)
        return False
    return True


def fit_model(db: Connection, store: ModelStore, track: Tracker) -> Selection:
    """Fit and save a new model, and log how it did."""
    card = training.train(db, store, track)
    log.info("Fitted model %s on %s attempts.", card.model_id, f"{card.attempts:,}")
    for row in card.quality["model_metrics"]:
        log.info(
            "  %-9s log loss %.4f, xG per goal %.2f, tested on %s",
            row["model"],
            row["log_loss"],
            row["xg_per_goal"] or 0,
            row["tested_on"],
        )
    return Selection(card.model_id)
