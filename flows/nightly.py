"""The nightly flow."""

from contextlib import suppress

from flows.hosting.lifeline import end_with_scheduler
from flows.ingest import ingest
from flows.model import model
from flows.options import DEFAULTS, Options
from flows.runs.failures import IncompleteError
from flows.runs.publishing import keep_results, publishing
from flows.runs.reporting import InOrder, reported, shotbase_flow


@shotbase_flow("run")
def nightly(options: Options = DEFAULTS) -> None:
    """Ingest, then model. There is one publish, so readers never see shots that wait for xG."""
    end_with_scheduler()
    with reported(options, "run") as run:
        assert isinstance(run.step, InOrder)
        with suppress(IncompleteError):  # what was fetched is still published
            run.step.call(ingest, options, publish=False)
        with publishing(run), suppress(IncompleteError):
            if not keep_results(run):
                run.step.call(model, options)
