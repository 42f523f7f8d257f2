"""The modelling flow."""

from flows.options import DEFAULTS, Options
from flows.runs.publishing import publishing, write_results
from flows.runs.reporting import reported, shotbase_flow


@shotbase_flow("model")
def model(options: Options = DEFAULTS) -> None:
    """Fit xG if there is no model or it is stale; write xG, scorelines and forecasts."""
    with reported(options, "model") as run, publishing(run):
        write_results(run, is_asked_for=True)
