"""What older versions left in a home or an export, and bringing it up to date.

Nothing else in `warehouse` knows of an older format. 0.1.0 wrote format 1, and 0.2.0 format 2.
"""

import json
from contextlib import suppress
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from warehouse.connection import Connection
from warehouse.database import ownership, schema
from warehouse.database.live_file import hold_live_file, open_for_writing
from warehouse.home import HomeFolder

# Format 1 did not note which lists it loaded. These seasons have matches that only a list gives.
_NOTE_THE_LISTS = """
    create table internal.list_versions as
    select league, season, 'leagues/' || league || '_' || season as archive_file, 0 as results
    from main.matches left join main.match_versions using (match_id)
    group by league, season having bool_or(origin is null or origin = 'source')
"""


def upgrade(home: HomeFolder, wait_s: float) -> None:
    """Bring the DuckDB file and the models up to date. It is safe to do this again."""
    _remove_caches_of_format_2(home)
    with hold_live_file(home.database, wait_s) as live:
        if live.reader and _is_of_format_1(live.reader):
            live.copy_to(live.draft_path)
            with open_for_writing(live.draft_path) as db:
                _add_the_notes_of_format_2(db)
            live.replace_with_draft()


def _remove_caches_of_format_2(home: HomeFolder) -> None:
    for cache in (home.path / "repeats.json", *home.models.glob("*/memo.parquet")):
        cache.unlink(missing_ok=True)


def _is_of_format_1(db: Connection) -> bool:
    try:
        return schema.get_state(db, "relations") is None
    except duckdb.Error:
        return False


def _add_the_notes_of_format_2(db: Connection) -> None:
    """Note which relations are ours, and which lists they came from. A run then remakes them."""
    signatures = _relations_of_format_1()
    with suppress(duckdb.CatalogException, duckdb.BinderException):  # the analyst changed them
        db.execute(_NOTE_THE_LISTS)
    lists = "internal.list_versions"
    signatures[lists] = ownership.current_signatures()[lists]
    schema.set_state(db, "relations", json.dumps(signatures))


def _relations_of_format_1() -> ownership.Signatures:
    return dict(json.loads(Path(__file__).with_name("format_1.json").read_bytes()))


def files_of_an_unrecorded_export(folder: Path, form: str) -> list[Path]:
    """Return the files of an export of 0.1.0, if the folder holds one.

    That version left no record of its exports, so one is known by having every file and column.
    """
    expected = {
        folder / f"{name.removeprefix('main.')}.{form}": columns
        for name, (_, columns) in _relations_of_format_1().items()
        if name.startswith("main.") and columns
    }
    with suppress(OSError, ValueError, pa.ArrowException):
        if all(_columns_of(file) == columns for file, columns in expected.items()):
            return list(expected)
    return []


def _columns_of(file: Path) -> list[str]:
    if file.suffix == ".parquet":
        return list(pq.ParquetFile(file).schema_arrow.names)
    with file.open(encoding="utf-8") as lines:
        return lines.readline(10_000).strip().split(",")
