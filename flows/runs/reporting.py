"""What Prefect is told about a run: its logs, and a summary artifact."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import indent

from prefect.artifacts import create_markdown_artifact
from prefect.logging.handlers import APILogHandler
from prefect.runtime import flow_run

from flows.options import Options
from flows.runs import console
from flows.runs.run import PipelineRun, recorded


@contextmanager
def reported(options: Options, command: str) -> Iterator[PipelineRun]:
    """`recorded`, inside a flow. Only the outermost flow reports."""
    is_outermost, run = not flow_run.parent_flow_run_id, None
    handler = APILogHandler() if is_outermost else logging.NullHandler()
    try:
        with console.also_logged_to(handler), recorded(options, command) as run:
            yield run
    finally:
        if is_outermost and run:
            create_markdown_artifact(summary(run), key="shotbase-run")


def summary(run: PipelineRun) -> str:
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
