"""Saved xG models: a folder of JSON each, and a note of which one is in use."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from warehouse.errors import WarehouseError
from warehouse.home import Home, staged

if TYPE_CHECKING:
    from warehouse.model.production import FoldModels

Tables = dict[str, list[dict[str, Any]]]
QUALITY_TABLES = ("model_metrics", "model_calibration", "model_coefficients")


@dataclass(frozen=True)
class Card:
    """What a model was fitted on, and how it did."""

    model_id: str
    fitted_at: str
    first_season: int
    last_season: int
    finished_season: int | None
    attempts: int
    penalty_prob: float
    own_goal_rate: float
    quality: Tables


@dataclass(frozen=True)
class Selection:
    model_id: str | None = None
    is_pinned: bool = False


class ModelStore:
    def __init__(self, home: Home) -> None:
        self.folder = home.models
        self._selection = self.folder / "current.json"

    @property
    def has_been_used(self) -> bool:
        return self._selection.exists()

    def selection(self) -> Selection:
        return Selection(**_read(self._selection)) if self.has_been_used else Selection()

    def select(self, selection: Selection) -> None:
        if not self.has_been_used or selection != self.selection():
            with staged(self._selection) as draft:
                draft.write_text(json.dumps(asdict(selection)))

    def ids(self) -> list[str]:
        return sorted(path.parent.name for path in self.folder.glob("[0-9]*/card.json"))

    def card(self, model_id: str) -> Card:
        if model_id not in self.ids():
            saved = ", ".join(self.ids()) or "none"
            raise WarehouseError(
                f"There is no model {model_id!r} in {self.folder}. Saved models: {saved}. "
                "`shotbase model --refit` fits a new one."
            )
        return Card(**_read(self.folder / model_id / "card.json"))

    def current(self) -> Card | None:
        model_id = self.selection().model_id
        return self.card(model_id) if model_id else None

    def save(self, card: Card, models: dict[str, Any]) -> None:
        """The card goes last, so that a model with a card is whole."""
        for name, content in [*models.items(), ("card", asdict(card))]:
            with staged(self.folder / card.model_id / f"{name}.json") as draft:
                draft.write_text(json.dumps(content, indent=1))

    def load(self, model_id: str, name: str) -> "FoldModels":
        # LightGBM takes over a second to import, and a quiet night has no use for it.
        from warehouse.model.production import FoldModels
        from warehouse.model.trees import Trees

        return FoldModels([*map(Trees.from_json, _read(self.folder / model_id / f"{name}.json"))])

    def save_evaluation(self, model_id: str, split: str, files: dict[str, Any]) -> None:
        with staged(self.folder / model_id / "evaluations" / split) as draft:
            draft.mkdir()
            for name, content in files.items():
                (draft / f"{name}.json").write_text(json.dumps(content, indent=1))

    def quality(self, card: Card) -> Tables:
        """An evaluation replaces the card's rows for its split, so that all share their shots."""
        saved = sorted((self.folder / card.model_id).glob("evaluations/[a-z]*/tables.json"))
        evaluated = {path.parent.name for path in saved}
        evaluations = [_read(path) for path in saved]
        return {
            table: [row for row in card.quality.get(table, []) if row["split"] not in evaluated]
            + [row for evaluation in evaluations for row in evaluation[table]]
            for table in QUALITY_TABLES
        }

    def rows(self) -> list[dict[str, Any]]:
        """The rows of `models`."""
        selection, rows = self.selection(), []
        for card in map(self.card, self.ids()):
            is_current = card.model_id == selection.model_id
            row = {k: v for k, v in vars(card).items() if k not in ("quality", "finished_season")}
            row["fitted_at"] = datetime.fromisoformat(card.fitted_at)
            rows.append(
                row | {"is_current": is_current, "is_pinned": is_current and selection.is_pinned}
            )
        return rows


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError) as error:
        raise WarehouseError(
            f"{path} is missing or damaged ({error}). `shotbase model --refit` fits a new model."
        ) from None
