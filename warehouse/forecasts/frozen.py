"""Forecasts as they were made before kick-off: one Parquet file for each run that made any."""

import logging
import re
from contextlib import suppress
from datetime import date
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from warehouse.connection import Connection
from warehouse.database import definitions
from warehouse.model.score_grids import GRID_SIZE, goal_chances
from warehouse.names import season_name

log = logging.getLogger(__name__)

_MOST_NAMED = 20
_NAME = re.compile(r"\d{4}-\d\d-\d\d_\d+\.parquet")


def files(folder: Path) -> list[Path]:
    """Return the folder's files of frozen forecasts, oldest first."""
    found = (path for path in folder.glob("*") if _NAME.fullmatch(path.name))
    return sorted(found, key=lambda path: (path.name[:10], int(path.stem[11:])))


def new_file(folder: Path, today: date) -> Path:
    """Return the path for the next file that is frozen today."""
    used = [int(file.stem[11:]) for file in files(folder) if file.name.startswith(str(today))]
    return folder / f"{today}_{max(used, default=-1) + 1}.parquet"


def read_all(folder: Path) -> tuple[list[pa.Table], list[str]]:
    """Return the rows of each file that can be read, oldest first, and a problem for each other."""
    tables, problems = [], []
    for file in files(folder):
        try:
            tables.append(pq.ParquetFile(file, page_checksum_verification=True).read())
        except (pa.ArrowException, OSError) as error:
            problems.append(
                f"The frozen forecasts in {file} cannot be read ({error}). Restore the file from "
                "a backup, or delete it to go on without them."
            )
    return tables, problems


def insert_fixtures(db: Connection, tables: list[pa.Table]) -> None:
    """Insert frozen forecasts of fixtures. Their chances of goals are summed from their grids."""
    if not tables:
        return
    rows = pa.concat_tables(tables, promote_options="permissive")
    grids = pc.list_flatten(rows["grid"]).to_numpy().reshape(-1, GRID_SIZE, GRID_SIZE)
    for name, values in goal_chances(grids).items():
        rows = rows.select([other for other in rows.column_names if other != name])
        rows = rows.append_column(name, pa.array(values.round(10)))
    _warn_of_unplaced(db.register("frozen", rows).execute(definitions.step("load_frozen")))


def insert_seasons(db: Connection, tables: list[pa.Table]) -> None:
    """Insert frozen forecasts of whole seasons. `tables` has the oldest file's rows first."""
    if not tables:
        return
    numbered = [
        table.append_column("file", pa.repeat(number, len(table)))
        for number, table in enumerate(tables)
    ]
    rows = pa.concat_tables(numbered, promote_options="permissive")
    db.register("frozen", rows.drop_columns(list({"inputs", "rulings"} & set(rows.column_names))))
    _warn_of_unplaced(db.execute(definitions.step("load_frozen_seasons")))


def _warn_of_unplaced(result: Connection) -> None:
    rows = result.fetchall()
    subjects = list(
        dict.fromkeys(f"{name} in {league} {season_name(year)}" for league, year, name, _ in rows)
    )
    if len(subjects) > _MOST_NAMED:
        subjects[_MOST_NAMED:] = [f"and {len(subjects) - _MOST_NAMED:,} more"]
    if subjects:
        log.warning(
            "These frozen forecasts are left out, since no match or club that is held fits them. "
            "If a club has been renamed, put its old name in the home's club_names.csv: %s.",
            "; ".join(subjects),
        )


def lost_days(published: Connection, folder: Path) -> list[date]:
    """Return the days on which the published file has frozen forecasts, and the folder has none."""
    of_fixtures = "select distinct made_on from main.forecasts where not is_backtest"
    # A season's forecast that was made again for a new ruling has that ruling's day, and no file.
    of_seasons = """
        select distinct made_on from main.season_forecasts as f
        anti join main.rulings as r
            on f.league = r.league and f.season = r.season and f.made_on = r.ruled_on
    """
    lost = set()
    for own_folder, query in ((folder, of_fixtures), (folder / "seasons", of_seasons)):
        tables, _ = read_all(own_folder)
        days = {day for table in tables for day in table["made_on"].cast(pa.date32()).to_pylist()}
        with suppress(duckdb.CatalogException, duckdb.BinderException):  # the analyst changed it
            lost |= {day for (day,) in published.execute(query).fetchall()} - days
    return sorted(lost)
