"""Scoring the shots that a visitor places."""

from typing import Annotated, Any, Literal

import numpy as np
from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field

from warehouse.connection import Connection, scalar
from warehouse.errors import WarehouseError
from warehouse.model import Floats, scorelines, zone
from warehouse.names import in_words
from warehouse.xg.store import ModelStore
from warehouse.xg.what_if import USUAL_FOOT_SHOTS, USUAL_MINUTE, Precedents, WhatIf

MAX_SHOTS = 200
GRID_GOALS = 5
"""The last row and column of a grid are for this many goals or more."""
_ENOUGH_PRECEDENTS = 10
_SHOWN = ["xg", "distance_m", "angle_rad", "chain_id", "is_assisted", "is_strong_foot"]

Fraction = Annotated[float, Field(ge=0, le=1)]
Word = Annotated[str, Field(max_length=200)]
EarlierShots = Annotated[int, Field(ge=0, le=100_000)]


class Shot(BaseModel):
    model_config = ConfigDict(extra="forbid")

    x: Fraction
    y: Fraction
    side: Literal["home", "away"] = "home"
    situation: Word = "open_play"
    body_part: Word = "right_foot"
    last_action: Word = "pass"
    minute: Annotated[int, Field(ge=0, le=200)] = USUAL_MINUTE
    result: Literal[
        "goal", "own_goal", "saved_shot", "missed_shots", "blocked_shot", "shot_on_post"
    ] = "missed_shots"
    is_assisted: bool | None = None
    foot_shots: tuple[EarlierShots, EarlierShots] | None = None


class Shots(BaseModel):
    model_config = ConfigDict(extra="forbid")

    shots: Annotated[list[Shot], Field(max_length=MAX_SHOTS)]
    match_id: int | None = None


class Calculator:
    def __init__(self, db: Connection, store: ModelStore) -> None:
        if not (model_id := scalar(db, "select model_id from models where is_current")):
            raise WarehouseError("There is no xG model yet. Run `shotbase model`.")
        self._what_if = WhatIf(store, store.card(model_id))
        self._precedents = Precedents(db)
        matches = db.execute("select match_id, league, season from matches").fetchall()
        self._matches = {match[0]: match for match in matches}
        kinds = db.execute("""
            select situation, body_part, last_action, count(*), 2 * count(assister) > count(*)
            from shots where not is_own_goal group by all order by count(*) desc, 1, 2, 3
        """).fetchall()
        self._is_usually_assisted = {kind[:3]: kind[4] for kind in kinds}
        # The source's slips, such as a headed penalty, are accepted but not offered.
        fewest = max(3, sum(kind[3] for kind in kinds) // 20_000)
        self.choices = {
            "kinds": [kind[:3] for kind in kinds if kind[3] >= fewest],
            "words": {word: in_words(word) for kind in kinds for word in kind[:3]},
            "usual_foot_shots": USUAL_FOOT_SHOTS,
            "max_shots": MAX_SHOTS,
        }

    def score(self, given: Shots) -> dict[str, Any]:
        match = None
        if given.match_id is not None:
            if given.match_id not in self._matches:
                raise HTTPException(404, f"There is no match {given.match_id}.")
            match = self._matches[given.match_id]
        scored = self._what_if.score([*map(self._row, given.shots)], match)
        has_precedent = np.array(self._precedents.near(scored)) > 0
        is_rough = np.array(self._precedents.near(scored, same_action=True)) < _ENOUGH_PRECEDENTS
        is_rough |= zone.share_inside(scored) < 1
        xg = np.where(has_precedent, scored["xg"], 0)
        made = scorelines.from_shots(
            np.array([given.match_id or 0]), scored, xg, self._what_if.card.own_goal_rate
        )
        shots: list[dict[str, Any] | None] = [None] * len(given.shots)
        rows = scored[_SHOWN].to_dict("records")
        for place, row, known, rough in zip(
            scored["shot_id"], rows, has_precedent, is_rough, strict=True
        ):
            shots[place] = row | {"xg": row["xg"] if known else None, "is_rough": bool(rough)}
        summary: dict[str, Any] = made.summary.to_dict("records")[0]
        return summary | {
            "match_id": given.match_id,
            "model_id": self._what_if.card.model_id,
            "grid": np.outer(_capped(made.home[0]), _capped(made.away[0])).tolist(),
            "shots": shots,
        }

    def _row(self, shot: Shot) -> dict[str, Any]:
        kind = shot.situation, shot.body_part, shot.last_action
        if kind not in self._is_usually_assisted and shot.result != "own_goal":
            raise HTTPException(
                422,
                "No shot in the warehouse has situation {!r}, body_part {!r} and last_action {!r}. "
                "/api/choices lists those that go together.".format(*kind),
            )
        row = shot.model_dump()
        if shot.is_assisted is None:
            row["is_assisted"] = self._is_usually_assisted.get(kind, False)
        return row


def _capped(goals: Floats) -> Floats:
    return np.append(goals[:GRID_GOALS], goals[GRID_GOALS:].sum())
