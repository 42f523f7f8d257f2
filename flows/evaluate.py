"""The evaluation flow."""

from typing import Annotated

from pydantic import Field

from flows.options import DEFAULTS, SPLIT, Options
from flows.runs.evaluating import evaluate_home
from flows.runs.reporting import InOrder, reported, shotbase_flow


@shotbase_flow("evaluate")
def evaluate(
    options: Options = DEFAULTS, split: Annotated[str, Field(pattern=SPLIT)] = "holdout"
) -> str:
    """Compare the ladder of xG models, write the report, and return its path."""
    return str(evaluate_home(options, split, InOrder(), reported))
