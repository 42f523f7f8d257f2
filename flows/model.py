"""The modelling flow."""

from flows import pipeline
from flows.options import DEFAULTS, Options
from flows.prefect_reporting import reporting_to_prefect, shotbase_flow


@shotbase_flow("model")
def model(options: Options = DEFAULTS) -> None:
    """Fit xG if there is no model or it is stale; write xG, scorelines and forecasts."""
    with reporting_to_prefect() as reporter:
        pipeline.model(options, reporter)
