"""Writing xG and expected scorelines, for the matches whose inputs or model have changed."""

import pandas as pd
import pyarrow as pa

from warehouse import schema
from warehouse.load import SCORE_TABLES
from warehouse.model import Floats, scorelines
from warehouse.model_store import QUALITY_TABLES, Card, ModelStore
from warehouse.reading import Connection, literal, scalar
from warehouse.training import ATTEMPTS

_BATCH_MATCHES = 20_000

# A match's inputs can change without it: an earlier match alters its players' foot history.
_DUE = f"""
    create or replace temp table due as
    with inputs as (
        select match_id, bit_xor(hash(attempt)) as inputs_hash
        from ({ATTEMPTS}) as attempt group by match_id
    ),
    wanted as (
        select match_id, home_goals, away_goals, {{model}} as model_id,
            hash(inputs_hash, home_goals, away_goals) as inputs_hash
        from main.matches semi join main.shots using (match_id) left join inputs using (match_id)
    )
    select *, (row_number() over (order by match_id) - 1) // {_BATCH_MATCHES} as batch
    from wanted anti join internal.scored using (match_id, inputs_hash, model_id)
"""


def score(db: Connection, store: ModelStore, card: Card) -> None:
    db.execute(_DUE.format(model=literal(card.model_id)))
    batches = scalar(db, "select count(distinct batch) from due")
    if not batches:
        return
    keeps_some = scalar(db, "select count(*) from internal.scored anti join due using (match_id)")
    for table in SCORE_TABLES:
        if keeps_some:
            db.execute(f"delete from {table} where match_id in (select match_id from due)")
        else:
            schema.replace_rows(db, table, [])
    db.execute("checkpoint")  # so that the old rows' blocks are used again
    models = {name: store.load(card.model_id, name) for name in ("shotbase", "blend")}
    for batch in range(batches):
        due = f"from due where batch = {batch}"
        matches = db.execute(f"{due} order by match_id").df()
        shots = db.execute(
            f"from ({ATTEMPTS}) semi join ({due}) using (match_id) order by shot_id"
        ).df()
        xg = {name: model.predict(shots) for name, model in models.items()}
        values = {"xg": xg["shotbase"], "blend_xg": xg["blend"], "model_id": card.model_id}
        schema.insert(db, "main.shot_xg", shots[["shot_id", "match_id"]].assign(**values))
        _write_scorelines(
            db, matches, shots, xg | {"understat": shots["understat_xg"].to_numpy()}, card
        )
        schema.insert(db, "internal.scored", matches[["match_id", "inputs_hash", "model_id"]])
    schema.refresh(db, SCORE_TABLES)


def _write_scorelines(
    db: Connection, matches: pd.DataFrame, shots: pd.DataFrame, xg: dict[str, Floats], card: Card
) -> None:
    for source, values in xg.items():
        made = scorelines.from_shots(
            matches["match_id"].to_numpy(), shots, values, card.own_goal_rate
        )
        schema.insert(db, "main.scoreline_comparison", made.summary.assign(xg_source=source))
        if source == "shotbase":
            grid = made.grid(matches["home_goals"].to_numpy(), matches["away_goals"].to_numpy())
            schema.insert(db, "main.scoreline_probabilities", grid)


def write_model_tables(db: Connection, store: ModelStore) -> None:
    card = store.current()
    quality = store.quality(card) if card else dict.fromkeys(QUALITY_TABLES, ())
    for table, rows in [("models", store.rows()), *quality.items()]:
        schema.replace_rows(db, f"main.{table}", pa.Table.from_pylist(rows))
