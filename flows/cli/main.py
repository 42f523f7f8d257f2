"""The entry point: the list of commands, and how each ends."""

import io
import os
import signal
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from flows.cli import building, fetching, reading
from flows.runs import console
from flows.runs.failures import explain, is_interruption

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _explained(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        try:
            command(**arguments)
            sys.stdout.flush()
        except BaseException as error:
            if isinstance(error, BrokenPipeError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                if command in _ONLY_PRINT or arguments.get("remove", "") is None:
                    return  # the reader, such as `head`, has all that it wants
            if isinstance(error, SystemExit) or not (message := explain(error)):
                raise
            prefix = "" if is_interruption(error) else "Error: "
            print(prefix + console.printable(message), file=sys.stderr)
            raise typer.Exit(1) from None

    return wrapper


_ONLY_PRINT = (reading.status, reading.sql, reading.scorelines, reading.forecasts, reading.export)
_COMMANDS: dict[str, Callable[..., None]] = {
    "demo": building.demo,
    "import": building.import_files,
    "imports": building.imports,
    "run": fetching.run,
    "ingest": fetching.ingest,
    "model": building.model,
    "schedule": fetching.schedule,
    "rebuild": building.rebuild,
    "evaluate": building.evaluate,
    "status": reading.status,
    "sql": reading.sql,
    "scorelines": reading.scorelines,
    "forecasts": reading.forecasts,
    "export": reading.export,
    "web": reading.web,
}
for _name, _command in _COMMANDS.items():
    app.command(_name)(_explained(_command))


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("shotbase"))
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A DuckDB warehouse of football shots, with xG and expected scorelines.

    New here? Run: shotbase demo
    """
    console.show_logs()


def main() -> None:
    # So that a service manager's stop cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # cron's locale may be ASCII, and names are not
    app(prog_name="shotbase")
