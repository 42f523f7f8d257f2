"""One run on a home: its lock, its record, and its single publish."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property

import duckdb
import pyarrow as pa

from etl.archive.rows import Rows
from etl.archive.store import Archive, UnusableFileError
from flows.options import Options
from flows.runs import console, records
from flows.runs.failures import RunError, explain, is_interruption
from flows.runs.garbage import collect_garbage_rarely
from flows.runs.locks import only_one
from warehouse.build import publish, schema
from warehouse.build.load import load
from warehouse.connection import Connection
from warehouse.errors import BusyError, WarehouseError
from warehouse.home import Home

log = logging.getLogger(__name__)

_PROBLEMS_NAMED = 100


class Run:
    def __init__(self, options: Options, command: str) -> None:
        self.options = options
        self.home = Home(options.home)
        self.today = self.home.today(options.today)
        self.record = records.Record(command)
        self.problems: list[str] = []
        """Anything here makes the run incomplete, though what is good is still published."""

    @cached_property
    def archive(self) -> Archive:
        return Archive(self.home.archive)

    def publish(
        self, then: Callable[[Connection], None] | None = None, *, afresh: bool = False
    ) -> None:
        """Load the archive into a draft, do `then` to it, check it, and swap it in."""
        with publish.draft(self.home, self.options.lock_wait, replace_damaged=afresh) as db:
            self._load(db, afresh or schema.get_state(db, "schema") != schema.fingerprint())
            if then:
                publish.allow_memory_for_every_shot(db)
                then(db)
            publish.check(db)
            self._finish("incomplete" if self.problems else "complete")
            self._write_runs(db)
        log.info("Published %s", self.home.database)

    def _load(self, db: Connection, afresh: bool) -> None:
        archive = self.archive
        while afresh or schema.get_state(db, "archive") != archive.fingerprint():
            # A damaged file is set aside when found, and the choice of versions is made again.
            with suppress(UnusableFileError):
                self.record.matches_loaded += load(db, Rows(archive), afresh=afresh)
                schema.set_state(db, "archive", archive.fingerprint())
                afresh = False
        archive.save()
        self.problems += archive.unusable.values()

    def _finish(self, outcome: str, cause: str | None = None) -> None:
        lines = [cause] if cause else []
        lines += [text for text in self.problems[:_PROBLEMS_NAMED] if text not in (cause or "")]
        if len(self.problems) > _PROBLEMS_NAMED:
            lines.append(f"... and {len(self.problems) - _PROBLEMS_NAMED:,} more")
        self.record.finished_at, self.record.outcome = records.now(), outcome
        self.record.message = "\n".join(lines) or None
        self.record.save(self.home)

    def _write_runs(self, db: Connection) -> None:
        rows = [record.row() for record in records.read_all(self.home)]
        schema.replace_rows(db, "main.runs", pa.Table.from_pylist(rows))

    def fail(self, error: BaseException) -> None:
        """Record the failure as far as the disk and the warehouse allow. No data changes."""
        was_stopped = is_interruption(error)
        with suppress(OSError, duckdb.Error, WarehouseError):
            self._finish("interrupted" if was_stopped else "failed", explain(error) or repr(error))
            if not was_stopped and not isinstance(error, BusyError):
                with publish.draft(self.home, wait_s=0) as db:
                    if schema.get_state(db, "schema") is None:
                        schema.create_all(db)
                    self._write_runs(db)


_current: ContextVar[Run | None] = ContextVar("run", default=None)


@contextmanager
def recorded(options: Options, command: str) -> Iterator[Run]:
    """Start a run, or join the one that this flow is part of."""
    if run := _current.get():
        yield run
        return
    console.show_logs()
    collect_garbage_rarely()
    run = Run(options, command)
    with only_one(run.home):
        if not run.home.exists:
            run.home.create()
        run.home.upgrade()
        run.record.save(run.home)
        token = _current.set(run)
        try:
            yield run
        except BaseException as error:
            run.fail(error)
            raise
        finally:
            _current.reset(token)
    if run.problems:
        raise RunError(f"What is good is published, but not all was:\n{run.record.message}")
