"""Parquet files and R data frames, as tables.

Both store a repeated text only once, so a small file can expand to gigabytes. Each column is
measured before it is expanded.
"""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from etl.importers.errors import RefusedError
from etl.importers.formats import rds, table
from etl.importers.formats.table import Table, check_row_count, from_arrow
from etl.importers.formats.unpacking import check_size


def parquet_names(content: bytes) -> list[str]:
    return list(_open_parquet(content).schema_arrow.names)


def read_parquet(content: bytes) -> Table:
    """Read the columns that are not nested."""
    about = _open_parquet(content).metadata
    check_row_count(about.num_rows)
    check_size(sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)))
    file = _open_parquet(content, read_dictionary=range(about.num_columns))
    names = [column.name for column in file.schema_arrow if not pa.types.is_nested(column.type)]
    batches, size = [], 0
    try:
        for batch in file.iter_batches(columns=names):
            size += sum(map(_expanded_bytes, batch.columns))
            check_size(size)
            batches.append(_expanded(batch))
    except (pa.ArrowException, OSError) as error:
        raise RefusedError(f"the Parquet file is damaged ({error})") from None
    if not batches:
        return from_arrow(_expanded(file.read(names)))
    return from_arrow(pa.Table.from_batches(batches))


def read_rds(content: bytes) -> Table:
    frame = rds.read_frame(content, table.MAX_ROWS)
    check_size(sum(_expanded_bytes(column.chunk(0)) for column in frame.columns))
    return from_arrow(_expanded(frame))


def _open_parquet(content: bytes, **options: Any) -> pq.ParquetFile:
    try:
        return pq.ParquetFile(pa.BufferReader(content), **options)
    except (pa.ArrowException, OSError) as error:
        raise RefusedError(f"the Parquet file is cut off or damaged ({error})") from None


def _expanded_bytes(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type) or not len(column.dictionary):
        return int(column.nbytes)
    return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0)


def _expanded(rows: Any) -> Any:
    """Return an Arrow table or batch with each dictionary column as plain values."""
    types = [(f.name, getattr(f.type, "value_type", f.type)) for f in rows.schema]
    return rows.cast(pa.schema(types))
