"""Writing xG and expected scorelines, for the matches whose inputs or model have changed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from warehouse.build import definitions, schema
from warehouse.build.load import SCORE_TABLES
from warehouse.connection import Connection, literal, scalar
from warehouse.files import staged
from warehouse.model import scorelines
from warehouse.xg.store import QUALITY_TABLES, Card, ModelStore, Selection
from warehouse.xg.training import ATTEMPTS, PRODUCTION_COLUMNS, as_frame, shot_ranges

if TYPE_CHECKING:
    from warehouse.model.production import FoldModels

_BATCH_MATCHES = 3000
_COLUMN_OF = {"shotbase": "xg", "blend": "blend_xg", "understat": "understat_xg"}
_MEMO = pa.schema({"row_hash": pa.uint64(), "xg": pa.float64(), "blend_xg": pa.float64()})
_MEMO_EVERY_SHOTS = 20_000

_ATTEMPTS = f"select {PRODUCTION_COLUMNS}, hash({PRODUCTION_COLUMNS}) as row_hash from {ATTEMPTS}"


def score(db: Connection, store: ModelStore, card: Card) -> None:
    db.execute(f"set variable model_id = {literal(card.model_id)}")
    db.execute(f"set variable batch_size = {_BATCH_MATCHES}")
    db.execute(f"create or replace temp table attempts as {_ATTEMPTS} limit 0")
    for part in shot_ranges(db):
        db.execute(f"insert into attempts {_ATTEMPTS} where {part}")
    db.execute(definitions.step("matches_to_score"))
    batches = scalar(db, "select count(distinct batch) from due")
    if not batches:
        return
    _clear_due(db)
    _recall(db, memo := store.folder / card.model_id / "memo.parquet")
    load, predicted = partial(store.load, card.model_id), 0
    for batch in range(batches):
        with schema.transaction(db):
            predicted += _score_batch(db, batch, load, card)
    if predicted >= _MEMO_EVERY_SHOTS:
        values = db.sql(
            "select row_hash, xg, blend_xg from attempts join shot_xg using (shot_id) "
            "where blend_xg != xg or is_penalty"  # or else the blend is not the model's own
        )
        with staged(memo) as draft, pq.ParquetWriter(draft, _MEMO, write_page_checksum=True) as out:
            for rows in values.to_arrow_reader(100_000):
                out.write(rows)
    db.execute("drop table attempts; drop table memo")
    schema.refresh(db, SCORE_TABLES)


def _recall(db: Connection, file: Path) -> None:
    """What this model gave before for the very same inputs. It saves a rebuild much work."""
    db.execute("create or replace temp table saved (row_hash ubigint, xg double, blend_xg double)")
    with suppress(OSError, pa.ArrowException):
        for rows in pq.ParquetFile(file, page_checksum_verification=True).iter_batches(200_000):
            schema.insert(db, "saved", pa.table(rows))
    db.execute("""
        create or replace temp table memo as select batch, row_hash, xg, blend_xg
        from saved join attempts using (row_hash) join due using (match_id) order by batch;
        drop table saved
    """)


def _clear_due(db: Connection) -> None:
    keeps_some = scalar(db, "select count(*) from internal.scored anti join due using (match_id)")
    for table in SCORE_TABLES:
        if keeps_some:
            db.execute(f"delete from {table} where match_id in (select match_id from due)")
        else:
            schema.replace_rows(db, table, [])
    db.execute("checkpoint")  # so that the old rows' blocks are used again


def _score_batch(
    db: Connection, batch: int, load: Callable[[str], "FoldModels"], card: Card
) -> int:
    """Returns how many shots the models had to predict."""
    due = f"from due where batch = {batch}"
    matches = db.execute(f"{due} order by match_id").df()
    known = f"select row_hash, xg, blend_xg from memo where batch = {batch}"
    shots = as_frame(
        db, f"from attempts semi join ({due}) using (match_id) left join ({known}) using (row_hash)"
    )
    is_new = shots["xg"].isna()
    for name in ("shotbase", "blend") if is_new.any() else ():
        shots.loc[is_new, _COLUMN_OF[name]] = load(name).predict(shots[is_new])
    faulty = matches["match_id"][matches["has_faulty_xg"]]
    is_faulty = shots["match_id"].isin(faulty) | (shots["understat_xg"] == 0)
    shots["blend_xg"] = shots["blend_xg"].mask(is_faulty, shots["xg"])
    values = shots[["shot_id", "match_id", "xg", "blend_xg"]]
    schema.insert(db, "main.shot_xg", values.assign(model_id=card.model_id))
    _write_scorelines(db, matches, shots, card.own_goal_rate)
    schema.insert(db, "internal.scored", matches[["match_id", "inputs_hash", "model_id"]])
    return int(is_new.sum())


def _write_scorelines(
    db: Connection, matches: pd.DataFrame, shots: pd.DataFrame, own_goal_rate: float
) -> None:
    match_ids = matches["match_id"].to_numpy()
    for source, column in _COLUMN_OF.items():
        made = scorelines.from_shots(match_ids, shots, shots[column].to_numpy(), own_goal_rate)
        schema.insert(db, "main.scoreline_comparison", made.summary.assign(xg_source=source))
        if source == "shotbase":
            grid = made.grid(matches["home_goals"].to_numpy(), matches["away_goals"].to_numpy())
            schema.insert(db, "main.scoreline_probabilities", grid)


def write_model_tables(db: Connection, store: ModelStore, selection: Selection) -> None:
    card = store.card(selection.model_id) if selection.model_id else None
    quality = store.quality(card) if card else {table: [] for table in QUALITY_TABLES}
    for table, rows in [("models", store.rows(selection)), *quality.items()]:
        schema.replace_rows(db, f"main.{table}", pa.Table.from_pylist(rows))
