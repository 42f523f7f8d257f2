"""Parquet files and R data frames, as tables.

Both store a repeated text only once, so a small file can expand to gigabytes. Each column is
measured before it is expanded.
"""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from etl.importers.errors import RefusedError
from etl.importers.formats import rds
from etl.importers.formats.table import Table, check_table_size, from_arrow
from etl.importers.formats.unpacking import check_size


def parquet_names(content: bytes) -> list[str]:
    return list(_open_parquet(content).schema_arrow.names)


def read_parquet(content: bytes) -> Table:
    """Read the columns that are not nested."""
    file = _open_parquet(content)
    about = file.metadata
    check_table_size(about.num_rows, about.num_columns)
    check_size(sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)))
    names = [column.name for column in file.schema_arrow if not pa.types.is_nested(column.type)]
    try:
        compact = _open_parquet(content, read_dictionary=range(about.num_columns)).read(names)
        check_size(_expanded_bytes(compact))
        return from_arrow(_expanded(file.read(names)))
    except (pa.ArrowException, OSError) as error:
        raise RefusedError(f"the Parquet file is damaged ({error})") from None


def read_rds(content: bytes) -> Table:
    frame = rds.read_frame(content)
    check_size(_expanded_bytes(frame))
    return from_arrow(_expanded(frame))


def _open_parquet(content: bytes, **options: Any) -> pq.ParquetFile:
    try:
        return pq.ParquetFile(pa.BufferReader(content), **options)
    except (pa.ArrowException, OSError) as error:
        raise RefusedError(f"the Parquet file is cut off or damaged ({error})") from None


def _expanded_bytes(table: pa.Table) -> int:
    """Return how much memory the table would take with its dictionary columns expanded."""
    size = 0
    for column in table.columns:
        for chunk in column.chunks:
            if pa.types.is_dictionary(chunk.type) and len(chunk.dictionary):
                lengths = pc.binary_length(chunk.dictionary).take(chunk.indices)
                size += pc.sum(lengths).as_py() or 0
            else:
                size += chunk.nbytes
    return size


def _expanded(table: pa.Table) -> pa.Table:
    types = [(field.name, getattr(field.type, "value_type", field.type)) for field in table.schema]
    return table.cast(pa.schema(types))
