"""The rebuild flow."""

from flows import pipeline
from flows.options import DEFAULTS, Options
from flows.prefect_reporting import reporting_to_prefect, shotbase_flow


@shotbase_flow("rebuild")
def rebuild(options: Options = DEFAULTS) -> None:
    """Remake the DuckDB file from the home's files, with no network."""
    with reporting_to_prefect() as reporter:
        pipeline.rebuild(options, reporter)
