"""The ingest flow."""

from flows import pipeline
from flows.options import DEFAULTS, Options
from flows.prefect_reporting import reporting_to_prefect, shotbase_flow


@shotbase_flow("ingest")
def ingest(options: Options = DEFAULTS) -> None:
    """Fetch what is missing or changed, and load it into the warehouse."""
    with reporting_to_prefect() as reporter:
        pipeline.ingest(options, reporter)
