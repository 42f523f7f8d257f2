"""Writing what the models give into a draft: xG, scorelines, ratings and forecasts."""

import logging
from dataclasses import dataclass
from datetime import date

from warehouse.build import publish, schema
from warehouse.build.load import SCORE_TABLES
from warehouse.build.publish import Draft
from warehouse.errors import TooFewShotsError
from warehouse.forecasts import fixtures
from warehouse.progress import Tracker
from warehouse.xg import scoring, selection
from warehouse.xg.store import ModelStore, Selection, Spans

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelRequest:
    """What the model flow asks for, beyond keeping the results that are there."""

    today: date
    refit: bool = False
    use: str | None = None
    needs_model: bool = False
    """Too few shots for a fit is then a problem, and not only a warning."""


def write_results(
    draft: Draft, track: Tracker, request: ModelRequest | None, withdrawn: Spans
) -> None:
    """With no request, the selected model scores any new shots, and no forecast is frozen.

    `withdrawn` has the times between which the home held an import that has been withdrawn.
    """
    store = ModelStore(draft.home, withdrawn)
    publish.allow_memory_for_every_shot(draft.db)
    _write_xg(draft, store, _select(draft, store, track, request))
    fixtures.write_backtest(draft)
    if request:
        fixtures.freeze_coming(draft, request.today)


def _select(
    draft: Draft, store: ModelStore, track: Tracker, request: ModelRequest | None
) -> Selection:
    try:
        if not request:
            return selection.keep_model(draft.db, store, track)
        if request.refit:
            return selection.fit_model(draft.db, store, track)
        return selection.choose_model(draft.db, store, track, request.use)
    except TooFewShotsError as error:
        if request and request.needs_model:
            draft.problems.append(str(error))
        else:
            log.warning("No xG model was fitted. %s", error)
        return _select(draft, store, track, None) if request else Selection(None)


def _write_xg(draft: Draft, store: ModelStore, chosen: Selection) -> None:
    db = draft.db
    inputs = selection.scoring_inputs(db, str(chosen.model_id))
    if schema.get_state(db, "scored") != inputs:
        if chosen.model_id:
            scoring.score(db, store, store.card(chosen.model_id))
        else:
            for table in SCORE_TABLES:
                schema.replace_rows(db, table, [])
            schema.refresh(db, SCORE_TABLES)
        schema.set_state(db, "scored", inputs)
    scoring.write_model_tables(db, store, chosen)
    draft.once_checked.append(lambda: store.select(chosen))
