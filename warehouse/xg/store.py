"""Saved xG models: a folder of JSON each, and a note of which one is in use."""

import json
import logging
import math
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from warehouse.advice import how_to_get_xg
from warehouse.connection import Connection, scalar
from warehouse.errors import UnusableModelError, WarehouseError
from warehouse.files import write_text
from warehouse.home import HomeFolder, add_home_option
from warehouse.model.inputs import PRODUCTION
from warehouse.xg import probe

if TYPE_CHECKING:
    from warehouse.model.production import FoldModels

log = logging.getLogger(__name__)

T = TypeVar("T")
Tables = dict[str, list[dict[str, Any]]]
TimeSpans = Sequence[tuple[datetime, datetime]]
QUALITY_TABLES = ("model_metrics", "model_calibration", "model_coefficients")
_LISTED_FIELDS = (
    "model_id",
    "fitted_at",
    "first_season",
    "last_season",
    "attempts",
    "penalty_prob",
    "own_goal_rate",
)
_FIRST_ON_TRUE_METRES = 3
"""The first `training.METHOD` that took a shot's place in true metres."""
_MODEL_ID = re.compile(r"\d{4}-[0-9a-f]{8}")
_SPLIT = re.compile(r"holdout|folds|random_\d+")


@dataclass(frozen=True)
class Card:
    """What a model was fitted on, and how it did."""

    model_id: str
    fitted_at: datetime
    first_season: int
    last_season: int
    finished_season: int | None
    attempts: int
    penalty_prob: float
    own_goal_rate: float
    quality: Tables
    fingerprints: dict[str, list[float]] = field(default_factory=dict)
    """Each model's values for the shots of `probe`. Without them, a model is trusted as it is."""
    method: int = 1
    """The `training.METHOD` that fitted it."""


@dataclass(frozen=True)
class Selection:
    """Which model is in use, if any is."""

    model_id: str | None
    is_pinned: bool = False


class ModelStore:
    def __init__(self, home: HomeFolder, withdrawn: TimeSpans = ()) -> None:
        """`withdrawn` has the times between which the home held each import that is withdrawn."""
        self.folder, self._withdrawn = home.models, withdrawn
        self._selection = self.folder / "current.json"
        self._loaded: dict[tuple[str, str], FoldModels] = {}

    def selection(self) -> Selection:
        """Return the model in use. If the note of it is lost or damaged, that is the newest."""
        try:
            return _read(self._selection, Selection)
        except UnusableModelError as error:
            if self._selection.exists() or self.cards:
                log.warning("%s The newest model is used, and is not pinned.", error)
        newest = max(self.cards.values(), key=lambda card: card.fitted_at, default=None)
        return Selection(newest.model_id if newest else None)

    def select(self, selection: Selection) -> None:
        write_text(self._selection, json.dumps(asdict(selection)))

    @cached_property
    def cards(self) -> dict[str, Card]:
        """The card of every saved model, by id. One that cannot be read is left out."""
        cards = {}
        for path in sorted(self.folder.glob("*/card.json")):
            try:
                if _MODEL_ID.fullmatch(path.parent.name):
                    cards[path.parent.name] = _read(path, Card)
            except UnusableModelError as error:
                log.warning("%s That model is left out, and its folder can be deleted.", error)
        return cards

    def card(self, model_id: str) -> Card:
        if model_id not in self.cards:
            saved = ", ".join(self.cards) or "none"
            raise UnusableModelError(
                f"There is no model {model_id!r} in {self.folder}. Saved models: {saved}."
            )
        return self.cards[model_id]

    def published(self, db: Connection) -> Card:
        """Return the card of the model that made this warehouse's xG."""
        if not (model_id := scalar(db, "select model_id from models where is_current")):
            message = f"There is no xG model yet. {how_to_get_xg(db)}"
            raise WarehouseError(add_home_option(message, self.folder.parent))
        return self.card(model_id)

    def save(self, card: Card, models: dict[str, Any]) -> None:
        """Write a model's files. The card goes last, so that a model with a card is whole."""
        folder = self.folder / card.model_id
        for name, content in models.items():
            write_text(folder / f"{name}.json", json.dumps(content, indent=1))
        write_text(folder / "card.json", json.dumps(asdict(card), indent=1, default=str))
        self.cards[card.model_id] = card

    def load(self, model_id: str, name: str) -> "FoldModels":
        """Return one of a saved model's two parts, `shotbase` or `blend`. Each is read once."""
        if (model_id, name) not in self._loaded:
            self._loaded[model_id, name] = self._load(self.card(model_id), name)
        return self._loaded[model_id, name]

    def _load(self, card: Card, name: str) -> "FoldModels":
        # LightGBM takes over a second to import, and a quiet night has no use for it.
        from lightgbm.basic import LightGBMError

        from warehouse.model.production import FoldModels
        from warehouse.model.trees import Trees

        path = self.folder / card.model_id / f"{name}.json"
        try:
            folds = [Trees.from_json(fold) for fold in _read(path, list[dict[str, Any]])]
            models = FoldModels(folds, is_on_linear_metres=card.method < _FIRST_ON_TRUE_METRES)
            fingerprint = probe.fingerprint(models)
        except (LightGBMError, LookupError, TypeError, ValueError) as error:
            raise UnusableModelError(f"{path} cannot be used ({error!r:.200}).") from None
        recorded = card.fingerprints.get(name, fingerprint)
        is_same = len(fingerprint) == len(recorded) and math.dist(fingerprint, recorded) <= 1e-5
        if not is_same:
            raise UnusableModelError(
                f"Model {card.model_id} no longer gives the values that it gave when it was "
                "fitted: the features, or its files, have changed."
            )
        return models

    def has_seen_withdrawn_data(self, card: Card) -> bool:
        return any(start <= card.fitted_at <= end for start, end in self._withdrawn)

    def verify(self, model_id: str) -> None:
        """Raise an UnusableModelError unless the model loads, and gives its recorded values."""
        for name in PRODUCTION:
            self.load(model_id, name)

    def save_evaluation(self, model_id: str, split: str, files: dict[str, Any]) -> None:
        for name, content in files.items():
            file = self.folder / model_id / "evaluations" / split / f"{name}.json"
            write_text(file, json.dumps(content, indent=1))

    def quality(self, card: Card) -> Tables:
        """Return the rows of the tables about the model's quality.

        An evaluation replaces the card's rows for its split, so that all share their shots.
        """
        evaluations = {}
        for path in sorted((self.folder / card.model_id).glob("evaluations/*/tables.json")):
            try:
                if _SPLIT.fullmatch(path.parent.name):
                    evaluations[path.parent.name] = _read(path, Tables)
            except UnusableModelError as error:
                log.warning("%s `shotbase evaluate` remakes it.", error)
        return {
            table: [row for row in card.quality.get(table, []) if row["split"] not in evaluations]
            + [row for evaluation in evaluations.values() for row in evaluation.get(table, [])]
            for table in QUALITY_TABLES
        }

    def rows(self, selection: Selection) -> list[dict[str, Any]]:
        """Return the rows of the table `models`."""
        rows = []
        for model_id, card in sorted(self.cards.items()):
            is_current = model_id == selection.model_id
            row = {name: getattr(card, name) for name in _LISTED_FIELDS}
            rows.append(
                row | {"is_current": is_current, "is_pinned": is_current and selection.is_pinned}
            )
        return rows


def _read(path: Path, shape: type[T]) -> T:
    try:
        return TypeAdapter(shape).validate_json(path.read_bytes())
    except FileNotFoundError:
        raise UnusableModelError(f"{path} is missing.") from None
    except ValidationError:
        raise UnusableModelError(f"{path} is damaged.") from None
