"""The end of a run: saving the files that it made, and swapping the draft in."""

import logging
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq

from flows.runs import records
from flows.runs.loading import Loaded
from flows.runs.modelling import ChosenModel
from flows.runs.receipt import read_receipt, save_receipt
from flows.runs.records import Record
from flows.runs.stages import Stages
from warehouse.connection import Connection
from warehouse.database import changes, ownership, schema
from warehouse.database.draft import open_draft
from warehouse.database.live_file import LiveFile, hold_live_file
from warehouse.files import checksum, staged
from warehouse.forecasts.tables import Forecasts
from warehouse.home import HomeFolder
from warehouse.xg.store import ModelStore

log = logging.getLogger(__name__)


def write_runs_table(db: Connection, home: HomeFolder, this_run: Record) -> None:
    earlier = [record for record in records.read_all(home) if record.run_id != this_run.run_id]
    schema.replace_rows(db, "main.runs", _as_table([*earlier, this_run]))


def _as_table(runs: list[Record]) -> pa.Table:
    return pa.Table.from_pylist([record.row() for record in runs])


def save_files(
    home: HomeFolder, run_id: str, loaded: Loaded, model: ChosenModel, forecasts: Forecasts
) -> None:
    """Save the run's changes, its choice of model and the forecasts that it froze.

    They wait until the draft has passed its checks, so that a halted run leaves none of them.
    """
    if model.selection:
        ModelStore(home).select(model.selection)
    tables = dict(forecasts.new_files)
    if loaded.changes:
        tables[changes.file_of(home.runs, run_id)] = loaded.changes
    for path, table in tables.items():
        with staged(path) as draft, draft.open("wb") as file:
            pq.write_table(table, file, write_page_checksum=True)


def publish(live: LiveFile, backs_up_old_file: bool = False) -> str:
    """Replace the published file with the draft, and return the new file's checksum."""
    if backs_up_old_file:
        live.copy_aside()
    new_checksum = checksum(live.draft_path)
    live.replace_with_draft()
    return new_checksum


def announce(home: HomeFolder, stages: Stages, loaded: Loaded) -> None:
    if stages.is_empty:
        log.info("Nothing has changed since the last publish.")
    if loaded.changes:
        for sentence in changes.in_words(loaded.changes):
            log.info("%s", sentence)
    log.info("Published %s", home.database)


def publish_only_the_runs_table(home: HomeFolder) -> None:
    """Let those who read only the warehouse see that a run has failed."""
    with hold_live_file(home.database, wait_s=0) as live:
        is_new = not live.path.exists()
        runs = records.read_all(home)
        if is_new and any(record.was_published for record in runs):
            return  # the file has been lost, and an empty one would pass for the real thing
        if not is_new and not _has_our_runs_table(live):
            return
        receipt = read_receipt(home, live)
        with open_draft(live, recreate_tables=is_new) as draft:
            # The file may be an older version's, so the table keeps the columns that it has.
            rows = _as_table(runs).select(draft.db.table("main.runs").columns)
            draft.db.execute("delete from main.runs")
            schema.insert(draft.db, "main.runs", rows)
        new_checksum = publish(live)
        if receipt:
            save_receipt(home, replace(receipt, database=new_checksum))


def _has_our_runs_table(live: LiveFile) -> bool:
    if live.reader is None:
        return False
    ours, _ = ownership.split(live.reader)
    return any(found.key == "main.runs" for found in ours)
