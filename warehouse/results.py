"""Writing what the models give into a draft: xG, scorelines, ratings and forecasts."""

import logging
from dataclasses import dataclass
from datetime import date

from warehouse.build import publish, schema
from warehouse.build.load import SCORE_TABLES
from warehouse.build.publish import Draft
from warehouse.connection import scalar
from warehouse.errors import TooFewShotsError
from warehouse.forecasts import fixtures, seasons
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


class Results:
    """Its three steps go in order, and each returns a summary."""

    def __init__(
        self, draft: Draft, track: Tracker, request: ModelRequest | None, withdrawn: Spans
    ) -> None:
        """`withdrawn` has the spans of time in which the home held a withdrawn import."""
        self._draft, self._db, self._track, self._request = draft, draft.db, track, request
        self._store = ModelStore(draft.home, withdrawn)
        self._chosen = Selection(None)
        self.holds_for: tuple[date, date] | None = None
        """With the same data, the results are the same from the first day until the second."""
        publish.allow_memory_for_every_shot(draft.db)

    def choose_model(self) -> dict[str, object]:
        self._chosen = self._choose(self._request)
        self._draft.once_checked.append(lambda: self._store.select(self._chosen))
        return vars(self._chosen)

    def _choose(self, request: ModelRequest | None) -> Selection:
        try:
            if not request:
                return selection.keep_model(self._db, self._store, self._track)
            if request.refit:
                return selection.fit_model(self._db, self._store, self._track)
            return selection.choose_model(self._db, self._store, self._track, request.use)
        except TooFewShotsError as error:
            if request and request.needs_model:
                self._draft.problems.append(str(error))
            else:
                log.warning("No xG model was fitted. %s", error)
            return self._choose(None) if request else Selection(None)

    def score(self) -> dict[str, object]:
        db, model_id = self._db, self._chosen.model_id
        if schema.get_state(db, "scored") != (
            inputs := selection.scoring_inputs(db, str(model_id))
        ):
            if model_id:
                scoring.score(db, self._store, self._store.card(model_id))
            else:
                for table in SCORE_TABLES:
                    schema.replace_rows(db, table, [])
                schema.refresh(db, SCORE_TABLES)
            schema.set_state(db, "scored", inputs)
        scoring.write_model_tables(db, self._store, self._chosen)
        return {"shots_with_xg": scalar(db, "select count(*) from main.shot_xg")}

    def forecast(self) -> dict[str, object]:
        fixtures.write_backtest(self._draft)
        today = self._request.today if self._request else None
        if today and today > date.today():
            log.warning("No forecast is frozen for %s, because that day has not come yet.", today)
            today = None
        if today:
            next_change = fixtures.freeze_coming(self._draft, today)
            self.holds_for = (today, next_change) if self._chosen.model_id else None
        seasons.write_seasons(self._draft, today)
        return {"forecasts": scalar(self._db, "select count(*) from main.forecasts")}
