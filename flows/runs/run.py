"""One run on a home: its lock, its record, and its single publish."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property, partial
from typing import TYPE_CHECKING

import duckdb
import pyarrow as pa

from etl.archive.rows import Rows
from etl.archive.store import Archive, UnusableFileError
from etl.archive.withdrawals import Withdrawal, read_withdrawals
from etl.importers.rulings import ruling_rows
from etl.sources.journal import Journal
from flows.options import Options
from flows.runs import console, records
from flows.runs.failures import RunError, explain, is_interruption
from flows.runs.garbage import collect_garbage_rarely
from flows.runs.locks import only_one
from warehouse.build import changes, checks, losses, publish, schema
from warehouse.build.load import load
from warehouse.build.publish import Draft
from warehouse.errors import BusyError, WarehouseError
from warehouse.files import checksum
from warehouse.home import HomeFolder

if TYPE_CHECKING:
    from warehouse.results import ModelRequest

log = logging.getLogger(__name__)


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

    @cached_property
    def archive(self) -> Archive:
        return Archive(self.home.archive)

    @cached_property
    def _withdrawals(self) -> list[Withdrawal]:
        return read_withdrawals(self.home.archive)

    def warn_of_oddities(self, oddities: set[str], sender: str) -> None:
        if oddities:
            lines = console.listed(sorted(oddities), 20)
            log.warning("%s something unusual. What is usable is loaded.\n%s", sender, lines)

    def publish(self, request: "ModelRequest | None" = None, *, afresh: bool = False) -> None:
        """Load the archive into a draft, write the models' results, check it, and swap it in."""
        with publish.draft(self.home, self.options.lock_wait, afresh=afresh) as draft:
            self._load(draft, accepts_losses=afresh)
            self._record_changes(draft)
            if request or self.home.has_results:
                from warehouse.results import write_results  # slow to import

                spans = [(w.withdrawn.imported_at, w.withdrawn_at) for w in self._withdrawals]
                write_results(draft, console.track, request, spans)
            checks.check(draft.db)
            for change in draft.once_checked:
                change()
            self.problems += draft.problems
            self._finish("incomplete" if self.problems else "complete")
            schema.replace_rows(draft.db, "main.runs", self._runs())
        self._finish(self.record.outcome)
        for line in self.changes:
            log.info("%s", line)
        log.info("Published %s", self.home.database)

    def _load(self, draft: Draft, accepts_losses: bool) -> None:
        archive, given_up = self.archive, Journal.load(self.home.journal).given_up()
        file = self.home.rulings
        others = given_up | {checksum(file)} if file.exists() else given_up
        while schema.get_state(draft.db, "archive") != archive.fingerprint(others):
            # A damaged file is set aside when found, and the choice of versions is made again.
            with suppress(UnusableFileError):
                schema.set_state(draft.db, "archive", "")
                self.record.matches_loaded += load(
                    draft.db, Rows(archive, given_up, partial(ruling_rows, file))
                )
                schema.set_state(draft.db, "archive", archive.fingerprint(others))
        archive.save()
        for message in archive.unusable.values():
            log.warning("%s", message)
        withdrawn = {file for w in self._withdrawals for file in w.withdrawn.files}
        accounted_for = archive.files.keys() | (withdrawn - archive.import_of.keys())
        if lost := losses.lost_files(draft.db, draft.held, accounted_for):
            names = console.listed(lost, 10)
            if not accepts_losses:
                raise RunError(
                    f"These files are missing from {archive.folder}, or cannot be used:\n{names}\n"
                    "Nothing was published, since the warehouse would be smaller. Restore them, "
                    "get them again in the way that they came, or go on without them with "
                    "`shotbase rebuild`."
                )
            draft.keeps_old_file = True
            message = f"Rebuilt without these missing or unusable archive files:\n{names}"
            if archive.unusable.keys() & lost:
                self.problems.append(message)
            else:
                log.warning("%s", message)

    def _record_changes(self, draft: Draft) -> None:
        published = [
            r.run_id for r in records.read_all(self.home) if r.outcome.endswith("complete")
        ]
        changes.load_earlier(draft, published)
        is_first = not published and self.record.command != "rebuild"
        self.changes = changes.record(draft, self.record.run_id, is_first=is_first)

    def _finish(self, outcome: str, cause: str | None = None) -> None:
        problems = [text for text in self.problems if text not in (cause or "")]
        self.record.finished_at = self.record.finished_at or records.now()
        self.record.outcome = outcome
        self.record.message = console.listed([cause, *problems] if cause else problems) or None
        self.record.warnings = console.listed(self.warnings) or None
        self.record.save(self.home)

    def _runs(self) -> pa.Table:
        return pa.Table.from_pylist([record.row() for record in records.read_all(self.home)])

    def fail(self, error: BaseException) -> None:
        """Record the failure as far as the disk and the warehouse allow. No data changes."""
        was_stopped = is_interruption(error)
        with suppress(OSError, duckdb.Error, WarehouseError):
            self._finish("interrupted" if was_stopped else "failed", explain(error) or repr(error))
            if not was_stopped and not isinstance(error, BusyError):
                publish.replace_runs(self.home, self._runs())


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
    with only_one(run.home), console.collecting_warnings(run.warnings):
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
        raise RunError(f"Published, but with these problems:\n{run.record.message}")
