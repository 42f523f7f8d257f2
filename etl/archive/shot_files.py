"""An archive file with many matches' shots: Parquet, in the source's field names.

It holds one league-season, in the order of match and shot ids, and no line-ups.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from etl.archive.envelope import STAMP, Stamp
from etl.errors import BadPayloadError
from etl.understat.payloads import SHOT_FIELDS, Match, as_match, parse

_TYPES = (
    dict.fromkeys(("id", "match_id", "player_id"), pa.int64())
    | dict.fromkeys(("minute", "season", "h_goals", "a_goals"), pa.int32())
    | dict.fromkeys(("X", "Y", "xG"), pa.float64())
    | {"date": pa.timestamp("ms")}
)
SCHEMA = pa.schema({field: _TYPES.get(field, pa.string()) for field in SHOT_FIELDS})
_STAMP_KEY = b"shotbase"
_ROWS_AT_ONCE = 5000


def seal(stamp: Stamp, shots: pa.Table) -> bytes:
    """The file's bytes.

    The league goes in as a column too, so that the file makes sense to any tool.
    """
    table = shots.append_column("league", pa.repeat(stamp.league, len(shots)))
    table = table.replace_schema_metadata({_STAMP_KEY: STAMP.dump_json(stamp, exclude_none=True)})
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd")
    return bytes(sink.getvalue())


def unseal(content: bytes) -> tuple[Stamp, pa.Table]:
    table = pq.ParquetFile(pa.BufferReader(content)).read(list(SHOT_FIELDS), use_threads=False)
    return parse(STAMP, table.schema.metadata[_STAMP_KEY]), table.replace_schema_metadata()


def stamp_of(path: Path) -> Stamp | None:
    """None for a file of any other kind."""
    with suppress(pa.ArrowException, OSError, KeyError, BadPayloadError), path.open("rb") as file:
        return parse(STAMP, (pq.read_schema(file).metadata or {})[_STAMP_KEY])
    return None


def matches_in(shots: pa.Table) -> Iterator[tuple[int, Match]]:
    """Each match as the source would send it. `shots` is in the order of match ids."""
    for match_id, rows in groupby(_records(shots), itemgetter("match_id")):
        yield match_id, as_match(list(rows))


def _records(table: pa.Table) -> Iterator[Any]:
    for batch in table.to_batches(_ROWS_AT_ONCE):
        rows = zip(*map(_values, batch.columns), strict=True)
        yield from map(dict, map(zip, repeat(batch.column_names), rows))


def _values(column: pa.Array) -> Any:
    """Like `to_pylist`, but each distinct text or date becomes an object only once."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column.to_numpy().tolist()
    coded = column.dictionary_encode(null_encoding="encode")
    return np.array(coded.dictionary.to_pylist(), object)[coded.indices.to_numpy()].tolist()
