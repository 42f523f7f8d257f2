"""Turning what went wrong into a sentence for the person who has to act on it."""

import re

import duckdb

from etl.errors import EtlError
from flows import system
from warehouse.connection import is_damage
from warehouse.errors import DamagedError, WarehouseError


class RunError(Exception):
    """Its message gives the cause and, where there is one, the next step."""


class IncompleteError(RunError):
    """Some of the work failed, and the rest is published."""


def explain(error: BaseException) -> str | None:
    """Return the message for an expected failure. Any other gets None, and its traceback."""
    if isinstance(error, RunError | EtlError | WarehouseError):
        return str(error)
    if is_interruption(error):
        return "Interrupted. Anything that was fetched is kept: run the command again to go on."
    if isinstance(error, BrokenPipeError):
        return "The output's pipe was closed. `shotbase status` shows how the run ended."
    if isinstance(error, OSError) and re.search(r"libg?omp", str(error)):
        return (
            "LightGBM needs the OpenMP library, which is missing. Install it with "
            "`brew install libomp` on macOS, or `apt install libgomp1` on Debian."
        )
    if isinstance(error, duckdb.Error) and is_damage(error):
        return str(DamagedError("The DuckDB file", error))
    if isinstance(error, duckdb.OutOfMemoryException):
        return f"DuckDB ran out of memory. No published data was lost. {str(error).splitlines()[0]}"
    is_storage = isinstance(
        error, duckdb.IOException | duckdb.FatalException | duckdb.TransactionException
    )
    if isinstance(error, OSError) or is_storage:
        step = "Put that right"
        if re.search("No space left|not enough space|File too large|quota exceeded", str(error)):
            step = "Free some disk space"
        elif system.is_held_by_a_program(error):
            step = "Close any program that has the file open"
        cause = _cause(error)
        return f"{cause}. No published data was lost. {step} and run the command again."
    return None


def _cause(error: BaseException) -> str:
    """Return the error's message, with a path as the user would type it."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.strerror}: {error.filename2 or error.filename}"
    return str(error)


def is_interruption(error: BaseException) -> bool:
    """Whether the error comes from Ctrl-C or SIGTERM."""
    # DuckDB reports Ctrl-C as an error of its own, and Prefect's SIGTERM is no Exception.
    return not isinstance(error, Exception) or isinstance(
        error.__cause__ or error.__context__, KeyboardInterrupt
    )
