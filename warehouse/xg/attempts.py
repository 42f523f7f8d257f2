"""Reading attempts with their features from the warehouse, as the models take them."""

import pandas as pd
import pyarrow as pa

from warehouse.connection import Connection
from warehouse.errors import TooFewShotsError
from warehouse.model import inputs, splits
from warehouse.resources import ROWS_AT_ONCE

ATTEMPTS = (
    "main.shot_features join (select shot_id, x, y, understat_xg from main.shots) using (shot_id)"
)
PRODUCTION_COLUMNS = ", ".join(
    ("shot_id", "match_id", "chain_id", "is_goal", "is_penalty", *inputs.BLEND)
)
IN_A_RELIABLE_MATCH = "match_id in (select match_id from main.matches where is_reliable)"
_FLAGS_THAT_MAY_BE_NULL = ("is_outside_foot", "is_strong_foot")
_USUAL_ATTEMPTS_A_MATCH = 25


def as_frame(db: Connection, query: str) -> pd.DataFrame:
    """Return the query's shots in order of play, in types that pandas handles quickly."""
    batches = db.sql(f"{query} order by shot_id").to_arrow_reader(ROWS_AT_ONCE)
    empty = _compact(batches.schema.empty_table())
    table = pa.concat_tables([empty, *(_compact(pa.table(batch)) for batch in batches)])
    return table.to_pandas(split_blocks=True, self_destruct=True)


def _compact(table: pa.Table) -> pa.Table:
    """Turn text into categories, and flags with nulls into numbers, or both would be objects."""
    columns = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        if name in _FLAGS_THAT_MAY_BE_NULL:
            columns[name] = column.cast(pa.float32())
        elif column.type == pa.string():
            columns[name] = column.dictionary_encode()
        else:
            columns[name] = column
    return pa.table(columns)


def reliable_attempts(db: Connection, columns: str = PRODUCTION_COLUMNS) -> pd.DataFrame:
    """Return the attempts to fit on, which are those of whole matches.

    A faulty match would teach, and test, the wrong scoring rate.
    """
    shots = as_frame(db, f"select {columns} from {ATTEMPTS} where {IN_A_RELIABLE_MATCH}")
    if len(shots) < splits.MIN_ATTEMPTS:
        matches = (splits.MIN_ATTEMPTS - len(shots)) // _USUAL_ATTEMPTS_A_MATCH + 1
        raise TooFewShotsError(
            f"Fitting xG needs {splits.MIN_ATTEMPTS:,} attempts from complete matches, and there "
            f"are {len(shots):,}. Add about {matches} matches."
        )
    return shots
