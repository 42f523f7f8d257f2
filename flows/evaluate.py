"""The evaluation flow."""

from typing import Annotated

from pydantic import Field

from flows import pipeline
from flows.options import DEFAULTS, SPLIT, Options
from flows.prefect_reporting import reporting_to_prefect, shotbase_flow


@shotbase_flow("evaluate")
def evaluate(
    options: Options = DEFAULTS, split: Annotated[str, Field(pattern=SPLIT)] = "holdout"
) -> str:
    """Compare the ladder of xG models, write the report, and return its path."""
    with reporting_to_prefect() as reporter:
        return str(pipeline.evaluate(options, split, reporter))
