"""One run on a home: its lock, its record, and its single publish."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from etl.archive.lists import all_listed
from etl.archive.store import Archive
from etl.errors import EtlError
from etl.sources.summary import FetchSummary
from flows.options import Options
from flows.runs import console, records, repeats
from flows.runs.failures import IncompleteError, explain, is_interruption
from flows.runs.garbage import collect_garbage_rarely
from flows.runs.locks import only_one
from warehouse.build import publish
from warehouse.build.publish import Draft
from warehouse.errors import BusyError, WarehouseError
from warehouse.home import HomeFolder

log = logging.getLogger(__name__)

Work = Callable[[], dict[str, object]]
"""It returns a small summary."""
Step = Callable[[str, Work], object]


_read_ahead: dict[Path, Archive] = {}


def read_archive_ahead(home: HomeFolder) -> None:
    """For the run that is about to start. The caller holds the home's lock until it ends."""
    _read_ahead.clear()
    if not _current.get():
        with suppress(EtlError, OSError):  # the run meets it again, and records it
            all_listed(archive := Archive(home.archive))
            _read_ahead[home.path] = archive


def plain_step(name: str, work: Work) -> None:
    work()


class PipelineRun:
    def __init__(self, options: Options, command: str) -> None:
        self.options = options
        self.home = HomeFolder(options.home)
        self.today = self.home.today(options.today)
        self.record = records.Record(command)
        self.problems: list[str] = []
        """Anything here makes the run incomplete, though what is good is still published."""
        self.warnings: list[str] = []
        self.changes: list[str] = []
        """Which matches were added, revised and removed, in words."""
        self.tables: dict[str, list[dict[str, Any]]] = {}
        """For Prefect's artifacts."""
        self.draft: Draft | None = None
        self.has_results = self.changes_no_data = False
        self._early = [_read_ahead.pop(self.home.path)] if self.home.path in _read_ahead else []
        self.fetched: dict[str, FetchSummary] = {}
        """What each source gave, in a run that fetches."""
        self.modelled_for: tuple[date, date] | None = None
        self.imported: dict[str, repeats.ImportCounts] = {}
        self.edited_files = repeats.digest(self.home.edited_files)
        self.step: Step = plain_step
        """Does one named piece of work. Inside a flow, it makes that a Prefect task."""

    @cached_property
    def archive(self) -> Archive:
        return self._early.pop() if self._early else Archive(self.home.archive)

    def warn_of_oddities(self, oddities: set[str], sender: str) -> None:
        if oddities:
            lines = console.listed(sorted(oddities), 20)
            log.warning("%s something unusual. What is usable is loaded.\n%s", sender, lines)

    def finish(self, outcome: str, cause: str | None = None) -> None:
        problems = [text for text in self.problems if text not in (cause or "")]
        self.record.finished_at = self.record.finished_at or records.now()
        self.record.outcome = outcome
        self.record.message = console.listed([cause, *problems] if cause else problems) or None
        self.record.warnings = console.listed(self.warnings) or None
        self.record.save(self.home)

    def table_of_runs(self) -> pa.Table:
        return pa.Table.from_pylist([record.row() for record in records.read_all(self.home)])

    def fail(self, error: BaseException) -> None:
        """Record the failure as far as the disk and the warehouse allow. No data changes."""
        was_stopped = is_interruption(error)
        with suppress(OSError, duckdb.Error, WarehouseError):
            self.finish("interrupted" if was_stopped else "failed", explain(error) or repr(error))
            if not was_stopped and not isinstance(error, BusyError):
                publish.replace_runs(self.home, self.table_of_runs())


_current: ContextVar[PipelineRun | None] = ContextVar("run", default=None)


@contextmanager
def recorded(options: Options, command: str) -> Iterator[PipelineRun]:
    """Start a run, or join the one that this flow is part of."""
    if run := _current.get():
        yield run
        return
    console.show_logs()
    collect_garbage_rarely()
    run = PipelineRun(options, command)
    with (
        only_one(run.home),
        console.advising_on(run.home.path),
        console.collecting_warnings(run.warnings),
    ):
        run.record.save(run.home)
        token = _current.set(run)
        try:
            yield run
        except IncompleteError:
            pass  # raised again below, with every problem
        except BaseException as error:
            run.fail(error)
            raise
        finally:
            _current.reset(token)
    if run.problems:
        raise IncompleteError(f"Published, but with these problems:\n{run.record.message}")
