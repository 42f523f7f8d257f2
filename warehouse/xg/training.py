"""Deciding when the xG model is stale, and fitting a new one on the warehouse."""

import hashlib
import logging
from datetime import UTC, datetime
from itertools import pairwise

import pandas as pd
import pyarrow as pa

from warehouse.advice import reliable_attempt_count
from warehouse.build import definitions
from warehouse.connection import Connection, scalar
from warehouse.errors import TooFewShotsError
from warehouse.model import inputs, splits
from warehouse.progress import Tracker
from warehouse.xg import probe
from warehouse.xg.store import Card, ModelStore

log = logging.getLogger(__name__)

STALE_GROWTH = 0.10
METHOD = 2
"""Raised when the way of fitting changes, so that every home fits again."""
ATTEMPTS = "main.shot_features join (select shot_id, understat_xg from main.shots) using (shot_id)"
PRODUCTION_COLUMNS = ", ".join(
    ("shot_id", "match_id", "chain_id", "is_goal", "is_penalty", *inputs.BLEND)
)
_SHOTS_AT_ONCE = 100_000
_MAY_BE_UNKNOWN = ("is_outside_foot", "is_strong_foot")
"""Flags that pandas would hold as objects."""
_RELIABLE = "match_id in (select match_id from main.matches where is_reliable)"


def shot_ranges(db: Connection) -> list[str]:
    """Conditions that split the shots into parts, in order. A join of one needs little memory."""
    parts = scalar(db, "select count(*) from main.shots") // _SHOTS_AT_ONCE + 1
    shares = [part / parts for part in range(1, parts)]
    cuts = scalar(db, f"select quantile_disc(shot_id, {shares}::double[]) from main.shots") or []
    bounds = pairwise([-(2**63), *cuts, 2**63 - 1])
    return [f"shot_id > {start} and shot_id <= {end}" for start, end in bounds]


def as_frame(db: Connection, *queries: str) -> pd.DataFrame:
    """Each query's rows in order of play. Categories take far less time and memory than text."""
    parts = (db.sql(f"{query} order by shot_id").to_arrow_table() for query in queries)
    table = pa.concat_tables(map(_compact, parts))
    return table.to_pandas(split_blocks=True, self_destruct=True)


def _compact(table: pa.Table) -> pa.Table:
    def compact(name: str) -> pa.ChunkedArray:
        if name in _MAY_BE_UNKNOWN:
            return table[name].cast(pa.float32())
        return table[name].dictionary_encode() if table[name].type == pa.string() else table[name]

    return pa.table({name: compact(name) for name in table.column_names})


def reliable_attempts(db: Connection, columns: str = PRODUCTION_COLUMNS) -> pd.DataFrame:
    """The attempts to fit on: those of whole matches.

    A faulty match would teach, and test, the wrong scoring rate.
    """
    query = f"select {columns} from {ATTEMPTS} where {_RELIABLE}"
    shots = as_frame(db, *(f"{query} and {part}" for part in shot_ranges(db)))
    if len(shots) < splits.MIN_ATTEMPTS:
        raise TooFewShotsError(
            f"Fitting xG needs {splits.MIN_ATTEMPTS:,} attempts from complete matches, and there "
            f"are {len(shots):,}. Add about {(splits.MIN_ATTEMPTS - len(shots)) // 25 + 1} matches."
        )
    return shots


def finished_season(db: Connection) -> int | None:
    season = scalar(db, definitions.step("finished_season"))
    return None if season is None else int(season)


def holdout(db: Connection, shots: pd.DataFrame) -> splits.Split | None:
    split = splits.by_season(shots, finished_season(db))
    if not split:
        log.info(
            "No finished season has enough earlier shots to be held out, so quality is measured "
            "on five folds by match instead."
        )
    return split


def why_stale(db: Connection, card: Card) -> str | None:
    if card.method < METHOD:
        return "it gives flat rates to far and wide shots, and is not calibrated for each league"
    attempts = reliable_attempt_count(db)
    if attempts >= card.attempts * (1 + STALE_GROWTH):
        return f"the attempts have grown from {card.attempts:,} to {attempts:,}"
    if (finished_season(db) or 0) > (card.finished_season or 0):
        return "another season has finished"
    return None


def _make_room(db: Connection) -> None:
    """Fitting needs the memory that DuckDB and Arrow are holding on to."""
    limit = scalar(db, "select current_setting('memory_limit')")
    db.execute(f"checkpoint; set memory_limit = '64MB'; set memory_limit = '{limit}'")
    pa.default_memory_pool().release_unused()


def train(db: Connection, store: ModelStore, track: Tracker) -> Card:
    shots, finished = reliable_attempts(db), finished_season(db)
    _make_room(db)
    from warehouse.model import production, trees  # slow to import

    held_out = holdout(db, shots)
    with track("Fitting xG", production.fit_count(held_out)) as step:
        models, quality = production.fit(shots, held_out, step)
    own_goals = scalar(db, f"select count(*) from main.shots where is_own_goal and {_RELIABLE}")
    # Half an own goal is added, so that no real score is ever impossible.
    own_goal_rate = (own_goals + 0.5) / (2 * shots["match_id"].nunique())
    fitted = {name: [fold.to_json() for fold in model.folds] for name, model in models.items()}
    identity = hashlib.sha256(repr((fitted, own_goal_rate, finished)).encode())
    card = Card(
        model_id=f"{shots['season'].max()}-{identity.hexdigest()[:8]}",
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
    store.save(card, fitted)
    return card
