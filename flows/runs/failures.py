"""Turning what went wrong into a sentence for the person who has to act on it."""

import errno

import duckdb

from etl.errors import EtlError
from warehouse.errors import WarehouseError


class RunError(Exception):
    """Its message gives the cause and, where there is one, the next step."""


def explain(error: BaseException) -> str | None:
    """None for a failure that we did not expect, which deserves its traceback."""
    if isinstance(error, RunError | EtlError | WarehouseError):
        return str(error)
    if is_interruption(error):
        return "Interrupted. What was fetched is kept: run the command again to go on."
    is_storage = isinstance(
        error, duckdb.IOException | duckdb.FatalException | duckdb.TransactionException
    )
    if isinstance(error, OSError) or is_storage:
        is_full = getattr(error, "errno", None) == errno.ENOSPC or "No space left" in str(error)
        step = "Free some disk space" if is_full else "Put that right"
        return f"{error}. The published warehouse is whole. {step} and run the command again."
    return None


def is_interruption(error: BaseException) -> bool:
    # DuckDB reports Ctrl-C as an error of its own, and Prefect's SIGTERM is no Exception.
    return not isinstance(error, Exception) or isinstance(
        error.__cause__ or error.__context__, KeyboardInterrupt
    )
