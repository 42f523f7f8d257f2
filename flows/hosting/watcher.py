"""Prints how each scheduled run ends. It asks Prefect, since a run that crashes cannot say."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context
from datetime import UTC, datetime
from uuid import UUID

from prefect.client.orchestration import get_client
from prefect.client.schemas import filters
from prefect.client.schemas.objects import TERMINAL_STATES, FlowRun
from prefect.client.schemas.sorting import FlowRunSort
from prefect.settings import get_current_settings

log = logging.getLogger(__name__)


@contextmanager
def reporting_ends(deployment: str) -> Iterator[None]:
    stop = threading.Event()
    threading.Thread(
        target=copy_context().run, args=(_watch, deployment, stop), daemon=True
    ).start()
    try:
        yield
    finally:
        stop.set()


def _watch(deployment: str, stop: threading.Event) -> None:
    since, is_answering = datetime.now(UTC), True
    reported: set[UUID] = set()
    while not stop.wait(get_current_settings().runner.poll_frequency):
        try:
            ended = _ended_runs(deployment)
        except Exception as error:  # this thread must outlive any outage
            if is_answering:
                log.warning("Prefect's server does not answer, so no run can start: %r", error)
            is_answering = False
            continue
        is_answering = True
        for run in reversed(ended):
            if run.state and run.state.timestamp > since and run.id not in reported:
                if run.state.is_completed():
                    log.info("Run %r completed.", run.name)
                else:
                    log.warning(
                        "Run %r ended as %s. %s", run.name, run.state.name, run.state.message
                    )
        reported = {run.id for run in ended}


def _ended_runs(deployment: str) -> list[FlowRun]:
    ended = filters.FlowRunFilterStateType(any_=list(TERMINAL_STATES))
    with get_client(sync_client=True) as client:
        return client.read_flow_runs(
            deployment_filter=filters.DeploymentFilter(
                name=filters.DeploymentFilterName(any_=[deployment])
            ),
            flow_run_filter=filters.FlowRunFilter(state=filters.FlowRunFilterState(type=ended)),
            sort=FlowRunSort.EXPECTED_START_TIME_DESC,
            limit=20,
        )
