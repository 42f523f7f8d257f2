"""What Prefect is told about a run: its name, tasks, logs and artifacts."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from textwrap import indent
from typing import Any, ParamSpec, TypeVar

from prefect import Flow, flow, task
from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.logging import get_run_logger
from prefect.logging.handlers import APILogHandler
from prefect.runtime import flow_run

from flows.options import Options
from flows.runs import console
from flows.runs.failures import IncompleteError
from flows.runs.run import PipelineRun, Work, recorded

P = ParamSpec("P")
R = TypeVar("R")


def shotbase_flow(command: str) -> Callable[[Callable[P, R]], Flow[P, R]]:
    def run_name() -> str:
        options = Options.model_validate(flow_run.parameters["options"])
        scope = ""
        if command in ("run", "ingest"):
            scope = f" {options.seasons} from {','.join(options.sources)}"
        return f"{command}{scope}, {flow_run.scheduled_start_time:%d %b %H:%M}"

    # The user's default retries would repeat requests that the source has asked us to stop.
    return flow(name=f"shotbase-{command}", flow_run_name=run_name, persist_result=False, retries=0)


class InOrder:
    """Runs tasks and subflows so that Prefect's graph shows each as following the last."""

    def __init__(self) -> None:
        self._last: dict[str, Any] = {}

    def call(self, unit: Any, *arguments: object, **named: object) -> None:
        before = self._last.pop(flow_run.id, None)
        state = unit(*arguments, **named, wait_for=before and [before], return_state=True)
        state.result()  # raises what the unit raised
        self._last[flow_run.id] = state

    def __call__(self, name: str, work: Work) -> None:
        def step() -> dict[str, object]:
            get_run_logger().info("%s", summary := work())
            return summary

        named = task(
            name=name, task_run_name=name, cache_policy=NO_CACHE, persist_result=False, retries=0
        )
        self.call(named(step))


@contextmanager
def reported(options: Options, command: str) -> Iterator[PipelineRun]:
    """`recorded`, inside a flow. The outermost of our flows sends the logs and artifacts."""
    is_outermost = False
    try:
        with recorded(options, command) as run, ExitStack() as stack:
            if is_outermost := not isinstance(run.step, InOrder):
                run.step = InOrder()
                stack.enter_context(console.also_logged_to(APILogHandler()))
            earlier = len(run.problems)
            yield run
            if problems := run.problems[earlier:]:
                raise IncompleteError(console.listed(problems))
    finally:
        if is_outermost:
            create_markdown_artifact(_summary(run), key="shotbase-run")
            for name in filter(run.tables.get, run.tables):
                create_table_artifact(run.tables[name], key=f"shotbase-{name}")


def _summary(run: PipelineRun) -> str:
    record = run.record
    counts = ("requests", "lists_fetched", "matches_fetched", "matches_loaded")
    return "\n".join(
        [
            f"## shotbase {record.command}: {record.outcome}\n",
            *(
                f"- {name.replace('_', ' ').capitalize()}: {getattr(record, name):,}"
                for name in counts
            ),
            # Indented as code, because it quotes the source.
            "\n"
            + indent(
                "\n".join(filter(None, (*run.changes, record.message, record.warnings))), "    "
            ),
        ]
    )
