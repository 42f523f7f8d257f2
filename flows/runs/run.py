"""One run on a home: its lock, its steps and the record of how it ended."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import ParamSpec, TypeVar

import duckdb

import etl.archive.upgrade
import warehouse.upgrade
from flows.options import Options
from flows.runs import console, records
from flows.runs.failures import IncompleteError, explain, is_interruption
from flows.runs.locks import only_one
from flows.runs.publishing import publish_only_the_runs_table
from flows.runs.records import Record
from warehouse.errors import BusyError, WarehouseError
from warehouse.home import HomeFolder
from warehouse.resources import collect_garbage_rarely, share_freed_memory

P = ParamSpec("P")
T = TypeVar("T")


class Reporter:
    """Is told of each step of a run, and of its end. This one tells nobody else."""

    def step(self, name: str, work: Callable[[], T]) -> T:
        return work()

    def run_ended(self, home: HomeFolder, record: Record) -> None:
        pass


NO_REPORTER = Reporter()


@dataclass
class Run:
    home: HomeFolder
    options: Options
    record: Record
    reporter: Reporter
    today: date
    problems: list[str] = field(default_factory=list)
    """Anything here makes the run incomplete, though what is good is still published."""
    warnings: list[str] = field(default_factory=list)
    """Every warning that has been logged."""

    @property
    def complaint_count(self) -> int:
        """How many problems and warnings there have been so far."""
        return len(self.problems) + len(self.warnings)

    def step(self, name: str, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call `work` as a named step, which inside a flow is a Prefect task."""
        return self.reporter.step(name, partial(work, *args, **kwargs))

    def record_if_published(self) -> Record:
        return self._finished_record("incomplete" if self.problems else "complete", self.problems)

    def record_of_failure(self, error: BaseException) -> Record:
        outcome = "interrupted" if is_interruption(error) else "failed"
        return self._finished_record(outcome, [explain(error) or repr(error), *self.problems])

    def _finished_record(self, outcome: str, messages: list[str]) -> Record:
        return replace(
            self.record,
            finished_at=records.now(),
            outcome=outcome,
            message=console.listed(messages) or None,
            warnings=console.listed(self.warnings) or None,
        )


@contextmanager
def recorded_run(
    home: HomeFolder, options: Options, command: str, reporter: Reporter = NO_REPORTER
) -> Iterator[Run]:
    """Lock the home, upgrade it if it is old, and record how the block ends.

    The block must publish. If the run has problems, an IncompleteError is raised afterwards.
    """
    console.show_logs()
    collect_garbage_rarely()
    share_freed_memory()
    with only_one(home, "run"), console.advising_on(home.path):
        records.recover_last_record(home)
        run = Run(home, options, Record(command), reporter, home.today(options.today))
        run.record.save(home)
        try:
            with console.collecting_warnings(run.warnings):
                _upgrade_if_needed(home, options)
                yield run
        except BaseException as error:
            record = run.record_of_failure(error)
            _save_failure(home, record, error)
            reporter.run_ended(home, record)
            raise
        record = run.record_if_published()
        record.save(home)
        reporter.run_ended(home, record)
    if run.problems:
        raise IncompleteError(f"Published, but with these problems:\n{record.message}")


def _upgrade_if_needed(home: HomeFolder, options: Options) -> None:
    if home.needs_upgrade:
        warehouse.upgrade.upgrade(home, options.lock_wait)
        etl.archive.upgrade.upgrade(home.archive)
        home.mark_as_current()


def _save_failure(home: HomeFolder, record: Record, error: BaseException) -> None:
    """Record a failure as far as the disk and the warehouse allow. No data changes."""
    with suppress(OSError, duckdb.Error, WarehouseError):
        record.save(home)
        if record.outcome == "failed" and not isinstance(error, BusyError):
            publish_only_the_runs_table(home)
