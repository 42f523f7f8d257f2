"""Any table of the user's as a data frame, with its cells as they were saved."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa

from etl.errors import EtlError
from etl.importers import files, rds, tables, workbooks
from etl.importers.found import RefusedError, UnrelatedError
from etl.importers.json_shapes import as_records, decode
from etl.importers.tables import Table


def read_plain_table(path: Path, needed: Sequence[str]) -> pd.DataFrame:
    """The header is the row that has the `needed` names. The index is each row's place."""
    try:
        table = _table(files.read_whole(path), needed)
    except (RefusedError, UnrelatedError) as error:
        raise EtlError(f"{path}: {error}") from None
    frame = pa.table(table.columns, [name.strip() for name in table.names]).to_pandas()
    return frame.set_axis(pd.Index(table.places, name=table.unit))


def _table(content: bytes, needed: Sequence[str]) -> Table:
    def is_header(names: list[str]) -> int:
        return {*map(tables.fold, names)} >= {*needed}

    if content.startswith(rds.STARTS):
        return tables.from_rds(content)
    if content.startswith(b"PAR1"):
        return tables.from_parquet(content)
    found: Table | None = None
    if content.startswith(files.ZIP_START):
        found = next(workbooks.read_sheets(content, is_header), None)
    elif (text := files.decode(content)).lstrip().startswith(("[", "{")):
        rows = decode(text)
        rows = as_records(rows, is_header) if isinstance(rows, dict) else rows
        found = tables.from_records(rows) if rows else None
    elif is_header((header := tables.find_header(text[: 1 << 16], is_header)).names):
        found = tables.from_text(content, header)
    if not found:
        raise RefusedError(f"it has no header with the columns {' and '.join(needed)}")
    return found
