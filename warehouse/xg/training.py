"""Deciding when the xG model is stale, and fitting a new one on the warehouse."""

import hashlib
import logging
from datetime import UTC, datetime

import pandas as pd

from warehouse.advice import reliable_attempt_count
from warehouse.connection import Connection, scalar
from warehouse.database import definitions
from warehouse.model import splits
from warehouse.progress import Tracker
from warehouse.xg import probe
from warehouse.xg.attempts import IN_A_RELIABLE_MATCH, reliable_attempts
from warehouse.xg.store import Card, ModelStore

log = logging.getLogger(__name__)

STALE_GROWTH = 0.10
METHOD = 3
"""Raise this when the way of fitting changes, so that every home fits again."""


def finished_season(db: Connection) -> int | None:
    """Return the newest season that is over, and whose shots are held."""
    season = scalar(db, definitions.step("finished_season"))
    return None if season is None else int(season)


def holdout(db: Connection, shots: pd.DataFrame) -> splits.Split | None:
    """Return the split that tests on the newest finished season, if the shots allow one."""
    split = splits.by_season(shots, finished_season(db))
    if not split:
        log.info(
            "No finished season has enough earlier shots to be held out, so quality is measured "
            "on five folds by match instead."
        )
    return split


def why_stale(db: Connection, card: Card) -> str | None:
    """Say why this model should be fitted again, or return None if it should not."""
    if card.method < METHOD:
        return "an earlier version of Shotbase fitted it, by another method"
    attempts = reliable_attempt_count(db)
    if attempts >= card.attempts * (1 + STALE_GROWTH):
        return f"the attempts have grown from {card.attempts:,} to {attempts:,}"
    if (finished_season(db) or 0) > (card.finished_season or 0):
        return "another season has finished"
    return None


def train(db: Connection, store: ModelStore, track: Tracker) -> Card:
    """Fit the production models on every reliable attempt, save them, and return their card."""
    shots, finished = reliable_attempts(db), finished_season(db)
    from warehouse.model import production, trees  # slow to import

    held_out = holdout(db, shots)
    with track("Fitting xG", production.fit_count(held_out)) as step:
        models, quality = production.fit(shots, held_out, step)
    own_goal_rate = _own_goals_a_side(db, shots["match_id"].nunique())
    as_json = {name: [fold.to_json() for fold in model.folds] for name, model in models.items()}
    # The same data gives the same model, and so the same id.
    identity = hashlib.sha256(repr((as_json, own_goal_rate, finished)).encode()).hexdigest()
    card = Card(
        model_id=f"{shots['season'].max()}-{identity[:8]}",
        fitted_at=datetime.now(UTC).replace(tzinfo=None),
        first_season=int(shots["season"].min()),
        last_season=int(shots["season"].max()),
        finished_season=finished,
        attempts=len(shots),
        penalty_prob=trees.penalty_rate(shots),
        own_goal_rate=own_goal_rate,
        quality=quality,
        method=METHOD,
        fingerprints={name: probe.fingerprint(model) for name, model in models.items()},
    )
    store.save(card, as_json)
    return card


def _own_goals_a_side(db: Connection, matches: int) -> float:
    """Half an own goal is added to the count, so that no real score is ever impossible."""
    query = f"select count(*) from main.shots where is_own_goal and {IN_A_RELIABLE_MATCH}"
    return float((scalar(db, query) + 0.5) / (2 * matches))
