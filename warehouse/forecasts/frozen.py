"""Forecasts as they were made before kick-off: one Parquet file for each run that made any."""

import re
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from warehouse.build import definitions
from warehouse.build.publish import Draft
from warehouse.connection import Connection
from warehouse.files import staged
from warehouse.home import HomeFolder

_NAME = re.compile(r"\d{4}-\d\d-\d\d_\d+\.parquet")


def files(home: HomeFolder) -> list[Path]:
    return sorted(path for path in home.forecasts.glob("*") if _NAME.fullmatch(path.name))


def new_file(home: HomeFolder, today: date) -> Path:
    used = [int(f.stem.partition("_")[2]) for f in files(home) if f.name.startswith(str(today))]
    return home.forecasts / f"{today}_{max(used, default=-1) + 1}.parquet"


def write(file: Path, rows: pa.Table) -> None:
    with staged(file) as draft:
        pq.write_table(rows, draft, write_page_checksum=True)


def load_all(draft: Draft) -> bool:
    """Returns whether every file could be read."""
    tables = []
    for file in (found := files(draft.home)):
        try:
            tables.append(pq.ParquetFile(file, page_checksum_verification=True).read())
        except (pa.ArrowException, OSError) as error:
            draft.problems.append(
                f"The frozen forecasts in {file} cannot be read ({error}). Restore the file from "
                "a backup, or delete it to go on without them."
            )
    if tables:
        insert(draft.db, pa.concat_tables(tables, promote_options="permissive"))
    return len(tables) == len(found)


def insert(db: Connection, rows: pa.Table) -> None:
    db.register("frozen", rows).execute(definitions.step("load_frozen"))
