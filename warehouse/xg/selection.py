"""Choosing the xG model: the selected one, a pinned one, or a new fit."""

import logging

from warehouse.build import schema
from warehouse.connection import Connection
from warehouse.errors import UnusableModelError
from warehouse.progress import Tracker
from warehouse.xg import training
from warehouse.xg.store import ModelStore, Selection

log = logging.getLogger(__name__)

UNPIN = "auto"


def keep_model(db: Connection, store: ModelStore, track: Tracker) -> Selection:
    """The selected model. A new one is fitted only if that cannot be used."""
    selection = store.selection()
    return selection if _is_usable(db, store, selection) else fit_model(db, store, track)


def choose_model(db: Connection, store: ModelStore, track: Tracker, use: str | None) -> Selection:
    """Like `keep_model`, but a stale one is refitted too. `use` pins a model, or is UNPIN."""
    if use and use != UNPIN:
        store.verify(use)
        return Selection(use, is_pinned=True)
    selection = store.selection()
    if selection.model_id and _is_usable(db, store, selection):
        if selection.is_pinned and use != UNPIN:
            return selection
        if not (reason := training.why_stale(db, store.card(selection.model_id))):
            return Selection(selection.model_id)
        log.info("Model %s is stale: %s.", selection.model_id, reason)
    return fit_model(db, store, track)


def _is_usable(db: Connection, store: ModelStore, selection: Selection) -> bool:
    """Whether the selected model can score.

    Loading takes seconds, so it is skipped where the model has already scored these shots.
    """
    try:
        if model_id := selection.model_id:
            if store.has_seen_withdrawn_data(store.card(model_id)) and not selection.is_pinned:
                log.info("Model %s has learnt from an import that is withdrawn.", model_id)
                return False
            if schema.get_state(db, "scored") != scoring_inputs(db, model_id):
                store.verify(model_id)
    except UnusableModelError as error:
        log.warning(
            "%s A new model is fitted%s.", error, ", and the pin is off" * selection.is_pinned
        )
        return False
    return True


def scoring_inputs(db: Connection, model_id: str) -> str:
    return f"{schema.get_state(db, 'archive')} {model_id}"


def fit_model(db: Connection, store: ModelStore, track: Tracker) -> Selection:
    card = training.train(db, store, track)
    log.info("Fitted model %s on %s attempts.", card.model_id, f"{card.attempts:,}")
    for row in card.quality["model_metrics"]:
        log.info(
            "  %-9s log loss %.4f, xG per goal %.2f, tested on %s",
            *(row["model"], row["log_loss"], row["xg_per_goal"] or 0, row["tested_on"]),
        )
    return Selection(card.model_id)
