"""The nightly flow."""

from flows import pipeline
from flows.hosting.lifeline import end_with_scheduler
from flows.options import DEFAULTS, Options
from flows.prefect_reporting import reporting_to_prefect, shotbase_flow


@shotbase_flow("run")
def nightly(options: Options = DEFAULTS) -> None:
    """Fetch what is missing or changed, load it, model it and publish it."""
    end_with_scheduler()
    with reporting_to_prefect() as reporter:
        pipeline.nightly(options, reporter)
