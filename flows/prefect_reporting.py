"""What Prefect is told about a run: its name, tasks, logs and artifacts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from textwrap import indent
from typing import Any, ParamSpec, TypeVar

import pyarrow.parquet as pq
from prefect import Flow, State, flow, task
from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.logging import get_run_logger
from prefect.logging.handlers import APILogHandler
from prefect.runtime import flow_run

from flows.options import Options
from flows.runs import console
from flows.runs.records import Record
from flows.runs.run import Reporter
from warehouse import WarehouseError, connect
from warehouse.connection import records
from warehouse.database import changes
from warehouse.home import HomeFolder

P = ParamSpec("P")
T = TypeVar("T")

_TABLE_ARTIFACTS = {
    "shotbase-model-quality": """
        select model, tested_on, round(columns('^(log_loss|xg_per_goal|calibration_error)$'), 4)
        from model_metrics order by split, log_loss
    """,
    "shotbase-faulty-matches": """
        select * replace (match_date::varchar as match_date) from faulty_matches
        order by match_date desc limit 200
    """,
}
_LONGEST_SUMMARY = 1000


def shotbase_flow(command: str) -> Callable[[Callable[P, T]], Flow[P, T]]:
    """Return a decorator that makes a flow, whose runs are named for their scope and time."""

    def run_name() -> str:
        options = Options.model_validate(flow_run.parameters["options"])
        scope = ""
        if command in ("run", "ingest"):
            scope = f" {options.seasons} from {','.join(options.sources)}"
        return f"{command}{scope}, {flow_run.scheduled_start_time:%d %b %H:%M}"

    # The user's default retries would repeat requests that the source has asked us to stop.
    return flow(name=f"shotbase-{command}", flow_run_name=run_name, persist_result=False, retries=0)


@contextmanager
def reporting_to_prefect() -> Iterator[Reporter]:
    """Inside a flow, send our logs to Prefect, and yield the reporter for the pipeline."""
    with console.also_logged_to(APILogHandler()):
        yield _PrefectReporter()


class _PrefectReporter(Reporter):
    def __init__(self) -> None:
        self._previous_task: list[State[Any]] = []

    def step(self, name: str, work: Callable[[], T]) -> T:
        """Do the work as a task, which Prefect's graph shows as following the previous one."""

        @task(name=name, task_run_name=name, cache_policy=NO_CACHE, persist_result=False, retries=0)
        def logged_work() -> T:
            summary = work()
            get_run_logger().info("%s", str(summary)[:_LONGEST_SUMMARY])
            return summary

        state = logged_work(wait_for=self._previous_task, return_state=True)
        self._previous_task = [state]
        summary: T = state.result()  # which raises what the work raised
        return summary

    def run_ended(self, home: HomeFolder, record: Record) -> None:
        create_markdown_artifact(_summary(home, record), key="shotbase-run")
        if not record.was_published:
            return
        with suppress(WarehouseError), connect(home.path) as db:  # a writer may have come since
            for key, query in _TABLE_ARTIFACTS.items():
                if rows := records(db, query):
                    create_table_artifact(rows, key=key)


def _summary(home: HomeFolder, record: Record) -> str:
    lines = [f"## shotbase {record.command}: {record.outcome}", ""]
    for name in ("requests", "lists_fetched", "matches_fetched", "matches_loaded"):
        lines.append(f"- {name.replace('_', ' ').capitalize()}: {getattr(record, name):,}")
    details = []
    changes_file = changes.file_of(home.runs, record.run_id)
    if record.was_published and changes_file.exists():
        details += changes.in_words(pq.ParquetFile(changes_file).read())
    details += [text for text in (record.message, record.warnings) if text]
    # The details are indented as code, because they quote the source.
    return "\n".join([*lines, "", indent("\n".join(details), "    ")])
