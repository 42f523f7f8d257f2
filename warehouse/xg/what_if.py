"""xG for shots that are not in the warehouse, from the pipeline's own SQL and saved model."""

import threading
from collections import Counter
from collections.abc import Iterable
from itertools import product
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa

from warehouse.connection import Connection
from warehouse.database import definitions, schema
from warehouse.xg.store import Card, ModelStore

GIVEN = pa.schema(
    {
        "x": pa.float64(),
        "y": pa.float64(),
        "side": pa.string(),
        "situation": pa.string(),
        "body_part": pa.string(),
        "last_action": pa.string(),
        "minute": pa.int32(),
        "result": pa.string(),
        "is_assisted": pa.bool_(),
        "foot_shots": pa.list_(pa.int32()),
        "league": pa.string(),
        "season": pa.int32(),
        "match_id": pa.int64(),
        "shot_id": pa.int64(),
    }
)
USUAL_MINUTE = 45
USUAL_FOOT_SHOTS = 80, 20
"""A shooter's earlier shots with the stronger foot and with the other."""

_CELL_M = 3


class WhatIf:
    """Scores the calculator's shots, which are taken as the shots of one match, in order."""

    def __init__(self, store: ModelStore, card: Card) -> None:
        self.card = card
        self._model = store.load(card.model_id, "shotbase")
        self._lock = threading.Lock()
        self._db = duckdb.connect(config={"threads": 1})
        self._db.register("given", GIVEN.empty_table()).execute(definitions.step("given_shots"))
        schema.create_as_views(
            self._db, "main.shot_features", {"main.shots", "internal.foot_history"}
        )

    def score(
        self, shots: list[dict[str, Any]], match: tuple[int, str, int] | None
    ) -> pd.DataFrame:
        """Return the features and `xg` of each attempt. `shot_id` is its place among `shots`.

        With a match's id, league and season, the shots get the fold model that the match gets.
        Without, they are of the latest season and no league, and get the mean of all five.
        """
        known = match or (None, "", self.card.last_season)
        about = dict(zip(("match_id", "league", "season"), known, strict=True))
        rows = [
            _with_defaults(shot) | about | {"shot_id": place} for place, shot in enumerate(shots)
        ]
        with self._lock:
            self._db.register("given", pa.Table.from_pylist(rows, GIVEN))
            features = self._db.execute("from main.shot_features order by shot_id").df()
        places = pd.DataFrame([shots[place] for place in features["shot_id"]], columns=["x", "y"])
        return features.assign(xg=self._model.predict(features.join(places)))


def usual_foot_shots(body_part: str) -> list[int]:
    """Return the earlier left- and right-foot shots of a shooter whose strong foot this is."""
    strong, weak = USUAL_FOOT_SHOTS
    return [strong, weak] if body_part == "left_foot" else [weak, strong]


def _with_defaults(shot: dict[str, Any]) -> dict[str, Any]:
    defaults = {
        "side": "home",
        "minute": USUAL_MINUTE,
        "result": "missed_shots",
        "foot_shots": usual_foot_shots(shot["body_part"]),
    }
    return defaults | {name: value for name, value in shot.items() if value is not None}


class Precedents:
    """Where the warehouse has attempts of each kind, and so where the model has evidence."""

    def __init__(self, db: Connection) -> None:
        self._counts: Counter[tuple[Any, ...]] = Counter()
        for situation, body_part, last_action, along, across, count in db.execute(f"""
            select situation, body_part, last_action, floor(goal_line_m(x) / {_CELL_M})::integer,
                floor(centre_line_m(y) / {_CELL_M})::integer, count(*)
            from shots where not is_own_goal group by all
        """).fetchall():
            kind = _kind(situation, body_part)
            self._counts[kind, None, along, across] += count
            self._counts[kind, last_action, along, across] += count

    def near(self, features: pd.DataFrame, *, same_action: bool = False) -> list[int]:
        """Count, for each shot, the attempts of its kind in its 3 m square and the next ones."""
        names = ["situation", "body_part", "last_action", "goal_line_m", "centre_line_m"]
        counts = []
        for situation, body_part, last_action, along_m, across_m in features[names].to_numpy():
            kind, action = _kind(situation, body_part), last_action if same_action else None
            squares = product(_squares_around(along_m), _squares_around(across_m))
            counts.append(sum(self._counts[kind, action, *square] for square in squares))
        return counts


def _kind(situation: str, body_part: str) -> str:
    if situation in ("penalty", "direct_freekick"):
        return situation
    return "foot" if body_part.endswith("_foot") else body_part


def _squares_around(metres: float) -> Iterable[int]:
    return range(int(metres // _CELL_M) - 1, int(metres // _CELL_M) + 2)
