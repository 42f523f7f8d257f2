"""Forecasts as they were made before kick-off: one Parquet file for each run that made any."""

import re
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from warehouse.build import definitions
from warehouse.connection import Connection
from warehouse.files import staged
from warehouse.model.score_grids import GRID_SIZE, goal_chances

_NAME = re.compile(r"\d{4}-\d\d-\d\d_\d+\.parquet")


def files(folder: Path) -> list[Path]:
    """Oldest first."""
    found = (path for path in folder.glob("*") if _NAME.fullmatch(path.name))
    return sorted(found, key=lambda path: (path.name[:10], int(path.stem[11:])))


def new_file(folder: Path, today: date) -> Path:
    used = [int(file.stem[11:]) for file in files(folder) if file.name.startswith(str(today))]
    return folder / f"{today}_{max(used, default=-1) + 1}.parquet"


def write(file: Path, rows: pa.Table) -> None:
    with staged(file) as draft:
        pq.write_table(rows, draft, write_page_checksum=True)


def read(found: list[Path], problems: list[str]) -> list[pa.Table]:
    tables = []
    for file in found:
        try:
            tables.append(pq.ParquetFile(file, page_checksum_verification=True).read())
        except (pa.ArrowException, OSError) as error:
            problems.append(
                f"The frozen forecasts in {file} cannot be read ({error}). Restore the file from "
                "a backup, or delete it to go on without them."
            )
    return tables


def insert_fixtures(db: Connection, tables: list[pa.Table]) -> None:
    if tables:
        rows = pa.concat_tables(tables, promote_options="permissive")
        # From the grids, since the files of 0.1.0 lack them.
        grids = pc.list_flatten(rows["grid"]).to_numpy().reshape(-1, GRID_SIZE, GRID_SIZE)
        for name, values in goal_chances(grids).items():
            rows = rows.select([other for other in rows.column_names if other != name])
            rows = rows.append_column(name, pa.array(values.round(10)))
        db.register("frozen", rows).execute(definitions.step("load_frozen"))
