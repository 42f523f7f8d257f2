"""Building beside the live file, checking the result, and swapping it in."""

import logging
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from warehouse.errors import BusyError, WarehouseError
from warehouse.home import Home, staged
from warehouse.connection import Connection, attach, records, scalar
from warehouse.build.schema import SQL

log = logging.getLogger(__name__)

# BI tools lag behind DuckDB, and a file in the newest format opens in none of them.
_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "storage_compatibility_version": "v1.4.0",
    "autoinstall_known_extensions": False,
}
# Each thread needs buffers of its own, so the limit holds only with their number fixed.
_THREADS = 2
_MEMORY_LIMIT_MB = 200
_MODEL_BYTES_A_SHOT = 450


@contextmanager
def draft(home: Home, wait_s: float, *, replace_damaged: bool = False) -> Iterator[Connection]:
    """A writable copy of the warehouse, published if the block ends well."""
    live = home.database
    with ExitStack() as held, staged(live) as copy:
        _wal(copy).unlink(missing_ok=True)
        held.callback(_wal(copy).unlink, missing_ok=True)
        if live.exists():
            try:
                _hold_and_copy(live, copy, wait_s, held)
            except WarehouseError as error:
                if isinstance(error, BusyError) or not replace_damaged:
                    raise
                set_aside(live)
        with duckdb.connect(copy, config=_CONFIG) as db:
            db.execute(f"set threads = {_THREADS}; set memory_limit = '{_MEMORY_LIMIT_MB}MB'")
            db.execute("set enable_progress_bar = false")
            yield db
            db.execute("checkpoint")
        # Its changes are in the copy, and replayed on top of that they would break it.
        _wal(live).unlink(missing_ok=True)


def allow_memory_for_every_shot(db: Connection) -> None:
    """Loading works a batch at a time, but the models sort and hold all the shots at once."""
    needed = scalar(db, "select count(*) from main.shots") * _MODEL_BYTES_A_SHOT // 10**6
    db.execute(f"set memory_limit = '{max(needed, _MEMORY_LIMIT_MB)}MB'")


def set_aside(live: Path) -> None:
    place = live.with_name(f"damaged-{datetime.now(UTC):%Y%m%dT%H%M%S}.duckdb")
    live.replace(place)
    with suppress(FileNotFoundError):
        _wal(live).replace(_wal(place))
    log.warning("%s was damaged. It is kept as %s.", live, place.name)


def _wal(file: Path) -> Path:
    return file.with_name(file.name + ".wal")


def _hold_and_copy(live: Path, copy: Path, wait_s: float, held: ExitStack) -> None:
    """Keep writers out until the swap, or what they wrote meanwhile would be lost with the file."""
    deadline = time.monotonic() + wait_s
    guard = held.enter_context(duckdb.connect())
    has_warned = False
    while True:
        if _wal(live).exists():
            # Fold in what an analyst's connection left behind. Readers can prevent this.
            with suppress(duckdb.Error), duckdb.connect(live, config=_CONFIG) as leftover:
                leftover.execute("checkpoint")
        try:
            attach(guard, live)
            break
        except BusyError as error:
            if time.monotonic() >= deadline:
                raise BusyError(f"{error} The next run publishes what was fetched.") from None
            if not has_warned:
                log.warning("Waiting up to %.0f seconds. %s", wait_s, error)
                has_warned = True
            time.sleep(0.25)
    # Closing any handle on the file drops this process's lock, so this one stays open too.
    source = held.enter_context(live.open("rb"))
    with copy.open("wb") as target:
        os.fchmod(target.fileno(), os.fstat(source.fileno()).st_mode)
        shutil.copyfileobj(source, target, 1 << 22)
    if _wal(live).exists():
        shutil.copyfile(_wal(live), _wal(copy))


def check(db: Connection) -> None:
    """Each check selects the offending rows, and its first line says what is wrong with them."""
    for path in sorted(SQL.glob("checks/*/*.sql")):
        sql = path.read_text(encoding="utf-8")
        if rows := records(db, f"from ({sql.rstrip().rstrip(';')}\n) limit 5"):
            finding = f"{sql.splitlines()[0].lstrip('- ')} For example: {rows}"
            if path.parent.name == "halt":
                raise WarehouseError(
                    f"The check {path.stem} failed, so nothing was published. {finding}. "
                    "If our tables were edited by hand, `shotbase rebuild` restores them."
                )
            log.warning(finding)
