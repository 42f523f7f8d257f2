"""Building a draft beside the published file, and swapping it in."""

import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import pyarrow as pa

from warehouse.build import losses, ownership, receipt, schema
from warehouse.build.live_file import WRITER_CONFIG, LiveFile, log_of
from warehouse.build.salvage import salvage
from warehouse.connection import Connection, scalar
from warehouse.errors import BusyError
from warehouse.files import put_in_place
from warehouse.home import HomeFolder

log = logging.getLogger(__name__)

# Each thread needs buffers of its own, so the limit holds only with their number fixed.
_THREADS = 2
_MEMORY_LIMIT_MB = 200
_MODEL_BYTES_A_SHOT = 100


@dataclass
class Draft:
    db: Connection
    home: HomeFolder
    held: losses.Held
    """What the published file was made from."""
    is_copy: bool = False
    """Our tables started as the published ones, and not empty."""
    keeps_old_file: bool = False
    problems: list[str] = field(default_factory=list)
    """What is wrong, but does not stop the publish."""
    once_checked: list[Callable[[], None]] = field(default_factory=list)
    """Changes to the home's other files. They wait, so that a halted run makes none."""


@contextmanager
def draft(home: HomeFolder, wait_s: float, *, afresh: bool = False) -> Iterator[Draft]:
    """A writable warehouse with the analyst's objects in it, published if the block ends well.

    Our tables are empty, unless the published file is just as this code left it.
    """
    with _beside_live(home, wait_s) as (live, file):
        is_reusable = False
        if live.reader:
            live.copy_to(file)
            is_reusable = not afresh and receipt.covers(home, file)
            if not is_reusable:
                live.look_for_damage()
        held = losses.held_in(None if live.damage else live.reader)
        is_cleared = is_reusable or (live.reader and not live.damage and _cleared(file))
        if not is_cleared:
            _remove(file)
        with _writer(file) as db:
            if not is_reusable:
                schema.create_all(db)
                ownership.record_ours(db)
            made = Draft(db, home, held, is_reusable, not is_cleared and live.path.exists())
            if made.keeps_old_file:
                shutil.copymode(live.path, file)
                salvage(db, live.path)
            yield made
        if made.keeps_old_file:
            kept = live.keep_as("damaged" if live.damage else "before-rebuild")
            why = f" was damaged ({live.damage}). It" * bool(live.damage)
            log.warning("The old %s%s is kept as %s.", live.path.name, why, kept)
        receipt.write(home, file)


def replace_runs(home: HomeFolder, rows: pa.Table) -> None:
    """Publish the table `runs` and change nothing else, as a failed run does."""
    if not home.database.exists():
        with draft(home, wait_s=0) as made:
            schema.replace_rows(made.db, "main.runs", rows)
        return
    with _beside_live(home, wait_s=0) as (live, file):
        ours = ownership.split(live.reader)[0] if live.reader else []
        if not (runs := next((found for found in ours if found.key == "main.runs"), None)):
            return
        live.copy_to(file)
        was_covered = receipt.covers(home, file)
        with _writer(file) as db:
            db.execute("delete from main.runs")
            schema.insert(db, "main.runs", rows.select(runs.columns))
        if was_covered:
            receipt.write(home, file)


@contextmanager
def _beside_live(home: HomeFolder, wait_s: float) -> Iterator[tuple[LiveFile, Path]]:
    """A file that is made at the yielded path becomes the published one."""
    target = home.database.resolve()
    file = target.with_name(f".{target.name}.part")
    _remove(file)
    try:
        with LiveFile(target).held(wait_s) as live:
            before = _last_change(target)
            yield live, file
            if _last_change(target) != before or (
                before and log_of(target).exists() and file.exists()
            ):
                raise BusyError(f"{target} was written to during the run. Run the command again.")
            if file.exists():
                log_of(target).unlink(missing_ok=True)  # of a file that has been deleted
                put_in_place(file, target)
    finally:
        _remove(file)


def _last_change(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.exists() else None


def _remove(file: Path) -> None:
    file.unlink(missing_ok=True)
    log_of(file).unlink(missing_ok=True)
    shutil.rmtree(f"{file}.tmp", ignore_errors=True)


@contextmanager
def _writer(file: Path) -> Iterator[Connection]:
    with duckdb.connect(file, config=WRITER_CONFIG) as db:
        db.execute(f"set threads = {_THREADS}; set memory_limit = '{_MEMORY_LIMIT_MB}MB'")
        db.execute("set enable_progress_bar = false")
        yield db
        db.execute("checkpoint")


def _cleared(file: Path) -> bool:
    """False if something of the analyst's, such as a foreign key, holds one of our tables."""
    try:
        with _writer(file) as db:
            ownership.clear_ours(db)
    except (duckdb.CatalogException, duckdb.DependencyException) as error:
        log.warning("Our tables cannot be remade in place, so a new file is made. %s", error)
        return False
    return True


def allow_memory_for_every_shot(db: Connection) -> None:
    """Loading works a batch at a time, but the models sort and hold all the shots at once."""
    needed = scalar(db, "select count(*) from main.shots") * _MODEL_BYTES_A_SHOT // 10**6
    db.execute(f"set memory_limit = '{max(needed, _MEMORY_LIMIT_MB)}MB'")
