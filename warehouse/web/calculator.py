"""Scoring the shots that a visitor places."""

from collections import Counter
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field

from warehouse.connection import Connection, scalar
from warehouse.model import Floats, scorelines, zone
from warehouse.names import in_words, percentages
from warehouse.pitch import BOX_DEPTH_M, BOX_HALF_WIDTH_M, METRES, UNDERSTAT
from warehouse.xg.kinds import Kind, Kinds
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
    situation: Word | None = None
    body_part: Word | None = None
    last_action: Word | None = None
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
        self._what_if = WhatIf(store, store.published(db))
        self._precedents = Precedents(db)
        matches = db.execute("select match_id, league, season from matches").fetchall()
        self._matches = {match[0]: match for match in matches}
        self._kinds = Kinds(db)
        counts: Counter[tuple[str, str, str]] = Counter()
        for kind, count in self._kinds.counts.items():
            counts[kind[:3]] += count
        # The source's slips, such as a headed penalty, are accepted but not offered.
        # Nor are stoppages, which the features replace.
        actions = scalar(db, "select list(distinct last_action) from shot_features")
        fewest = max(3, counts.total() // 20_000)
        self.choices = {
            "kinds": [
                kind
                for kind, count in counts.most_common()
                if count >= fewest and kind[2] in actions
            ],
            "words": {word: in_words(word) for kind in counts for word in kind},
            "usual_foot_shots": USUAL_FOOT_SHOTS,
            "box": [BOX_DEPTH_M, BOX_HALF_WIDTH_M],
            "posts": [METRES.post_y, METRES.width - METRES.post_y],
            "lines": {
                "x": {"source": UNDERSTAT.x_lines, "metres": METRES.x_lines},
                "y": {"source": UNDERSTAT.y_lines, "metres": METRES.y_lines},
            },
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
            np.array([0]), scored.assign(match_id=0), xg, self._what_if.card.own_goal_rate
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
            "percentages": percentages(
                *(summary[f"{n}_prob"] for n in ("home_win", "draw", "away_win"))
            ),
            "grid": np.outer(_capped(made.home[0]), _capped(made.away[0])).tolist(),
            "shots": shots,
        }

    def _row(self, shot: Shot) -> dict[str, Any]:
        kind = shot.situation, shot.body_part, shot.last_action
        if not self._kinds.commonest((*kind, None)) and shot.result != "own_goal":
            stated = " and ".join(
                f"{n} {v!r}" for n, v in zip(Kind._fields, kind, strict=False) if v
            )
            raise HTTPException(
                422,
                f"No shot in the warehouse has {stated}. /api/choices lists what goes together.",
            )
        return shot.model_dump() | self._kinds.completed((*kind, shot.is_assisted))._asdict()


def _capped(goals: Floats) -> Floats:
    return np.append(goals[:GRID_GOALS], goals[GRID_GOALS:].sum())
