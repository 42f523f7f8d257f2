"""The nightly flow."""

from prefect import flow

from flows.hosting.lifeline import end_with_scheduler
from flows.ingest import ingest
from flows.model import model
from flows.options import Options
from flows.runs.reporting import reported


@flow(name="shotbase-run", persist_result=False, retries=0)
def nightly(options: Options) -> None:
    """Ingest, then model. There is one publish, so readers never see shots that wait for xG."""
    end_with_scheduler()
    with reported(options, "run"):
        ingest(options, publish=False)
        model(options)
