"""Reading the tables in a file of any format."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from etl.errors import EtlError
from etl.importers.errors import RefusedError, UnrelatedError
from etl.importers.formats.columnar import parquet_names, read_parquet, read_rds
from etl.importers.formats.delimited import find_header, read_delimited
from etl.importers.formats.json_text import decode_json, from_records, records_in
from etl.importers.formats.recognition import START_BYTES, Format, first_text, format_of
from etl.importers.formats.table import HeaderScore, Table
from etl.importers.formats.unpacking import decode, read_start, read_whole
from etl.importers.formats.workbook import read_sheets


def read_tables(content: bytes, score: HeaderScore) -> list[Table]:
    """Return the file's tables. Only a workbook can have several.

    In a format that leaves open which row is the header, `score` decides.
    """
    match format_of(content):
        case Format.RDS:
            return [read_rds(content)]
        case Format.PARQUET:
            return [read_parquet(content)]
        case Format.WORKBOOK:
            return read_sheets(content, score)
        case Format.JSON:
            value = decode_json(decode(content))
            records = records_in(value, score) if isinstance(value, dict) else value
            return [from_records(records)] if records else []
        case Format.DELIMITED:
            table = read_delimited(content, score)
            return [table] if table else []
        case Format.PAGE:
            return []


def column_names(path: Path, score: HeaderScore) -> list[str]:
    """Return the header of a Parquet or delimited file, without parsing its rows."""
    start = read_start(path, START_BYTES)
    if format_of(start) is Format.PARQUET:
        return parquet_names(read_whole(path))
    return find_header(first_text(start), score).names


def read_shots_as_saved(path: Path, has_a_place: HeaderScore) -> pd.DataFrame:
    """Return a table of shots with its cells as they were saved.

    The header is the row of which `has_a_place` is true. The index is each row's place in the file.
    """
    try:
        tables = read_tables(read_whole(path), has_a_place)
    except (RefusedError, UnrelatedError) as error:
        raise EtlError(f"{path}: {error}") from None
    if not tables:
        raise EtlError(f"{path}: it has no header with the columns x and y")
    table = tables[0]
    frame = pa.table(table.columns, [name.strip() for name in table.names]).to_pandas()
    return frame.set_axis(pd.Index(table.row_numbers, name=table.unit))
