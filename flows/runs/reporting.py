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
from flows.runs.records import Record
from flows.runs.run import Run, recorded


@contextmanager
def reported(options: Options, command: str) -> Iterator[Run]:
    """`recorded`, inside a flow. Only the outermost flow reports."""
    handler, run = APILogHandler(), None
    loggers = [] if flow_run.parent_flow_run_id else [*map(logging.getLogger, console.LOGGERS)]
    for logger in loggers:
        logger.addHandler(handler)
    try:
        with recorded(options, command) as run:
            yield run
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
        if loggers and run:
            create_markdown_artifact(summary(run.record), key="shotbase-run")


def summary(record: Record) -> str:
    counts = ("requests", "lists_fetched", "matches_fetched", "matches_loaded")
    return "\n".join(
        [
            f"## shotbase {record.command}: {record.outcome}\n",
            *(
                f"- {name.replace('_', ' ').capitalize()}: {getattr(record, name):,}"
                for name in counts
            ),
            # Indented as code, because it quotes the source.
            "\n" + indent(record.message or "", "    "),
        ]
    )
