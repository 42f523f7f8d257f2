"""Writing xG and expected scorelines, for the matches whose inputs or model have changed."""

import numpy as np
import pandas as pd
import pyarrow as pa

from warehouse.connection import Connection, literal, scalar
from warehouse.database import definitions, schema
from warehouse.database.load import SCORE_TABLES
from warehouse.model import scorelines
from warehouse.xg.attempts import ATTEMPTS, PRODUCTION_COLUMNS, as_frame
from warehouse.xg.store import QUALITY_TABLES, Card, ModelStore, Selection
from warehouse.xg_sources import XG_SOURCES


def write_scores(db: Connection, store: ModelStore, selection: Selection) -> int:
    """Bring xG, scorelines and the tables about the models up to date.

    Return the number of matches that were scored.
    """
    if selection.model_id:
        card = store.card(selection.model_id)
        scored = _score_due_matches(db, store, card)
        quality = store.quality(card)
    else:
        for table in SCORE_TABLES:
            schema.clear(db, table)
        scored, quality = 0, {table: [] for table in QUALITY_TABLES}
    schema.refresh(db, SCORE_TABLES)
    for table, rows in [("models", store.rows(selection)), *quality.items()]:
        schema.replace_rows(db, f"main.{table}", pa.Table.from_pylist(rows))
    return scored


def _score_due_matches(db: Connection, store: ModelStore, card: Card) -> int:
    """Score the matches that are new or changed, a season at a time to bound the memory."""
    db.execute(f"set variable model_id = {literal(card.model_id)}")
    db.execute(
        f"create or replace temp table attempts as "
        f"select {PRODUCTION_COLUMNS}, x, y, hash({PRODUCTION_COLUMNS}) as row_hash from {ATTEMPTS}"
    )
    db.execute(definitions.step("matches_to_score"))
    seasons = db.execute("select distinct season from due order by season").fetchall()
    if seasons:
        _remove_old_scores(db)
    for (season,) in seasons:
        due = f"from due where season = {season}"
        matches = db.execute(f"{due} order by match_id").df()
        shots = as_frame(db, f"from attempts semi join ({due}) using (match_id)")
        with schema.transaction(db):
            _write_matches(db, matches, _with_xg(shots, matches, store, card), card)
    db.execute("drop table attempts")
    return int(scalar(db, "select count(*) from due"))


def _remove_old_scores(db: Connection) -> None:
    keeps_some = scalar(db, "select count(*) from internal.scored anti join due using (match_id)")
    for table in SCORE_TABLES:
        if keeps_some:
            db.execute(f"delete from {table} where match_id in (select match_id from due)")
        else:
            schema.clear(db, table)
    db.execute("checkpoint")  # so that the old rows' blocks are used again


def _with_xg(
    shots: pd.DataFrame, matches: pd.DataFrame, store: ModelStore, card: Card
) -> pd.DataFrame:
    """Add `xg` and `blend_xg`. Where Understat's xG is faulty, the blend is our xG alone."""
    xg = store.load(card.model_id, "shotbase").predict(shots)
    blend_xg = store.load(card.model_id, "blend").predict(shots)
    faulty_matches = matches["match_id"][matches["has_faulty_xg"]]
    is_faulty = shots["match_id"].isin(faulty_matches) | (shots["understat_xg"] == 0)
    return shots.assign(xg=xg, blend_xg=np.where(is_faulty, xg, blend_xg))


def _write_matches(db: Connection, matches: pd.DataFrame, shots: pd.DataFrame, card: Card) -> None:
    """Insert these matches' xG and scorelines, and note what they were scored with."""
    values = shots[["shot_id", "match_id", "xg", "blend_xg"]]
    schema.insert(db, "main.shot_xg", values.assign(model_id=card.model_id))
    match_ids = matches["match_id"].to_numpy()
    for source, prefix, _ in XG_SOURCES.values():
        made = scorelines.from_shots(
            match_ids, shots, shots[f"{prefix}xg"].to_numpy(), card.own_goal_rate
        )
        schema.insert(db, "main.scoreline_comparison", made.summary.assign(xg_source=source))
        if source == "shotbase":
            grid = made.grid(matches["home_goals"].to_numpy(), matches["away_goals"].to_numpy())
            schema.insert(db, "main.scoreline_probabilities", grid)
    schema.insert(db, "internal.scored", matches[["match_id", "inputs_hash", "model_id"]])
