"""The entry point: the list of commands, and how each ends."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from flows.runs import console
from flows.runs.failures import explain, is_interruption
from warehouse.errors import OutdatedError

_COMMANDS = {
    **dict.fromkeys(("demo", "run", "ingest", "import", "imports", "model"), "writing"),
    **dict.fromkeys(("schedule", "rebuild", "evaluate"), "writing"),
    **dict.fromkeys(("status", "sql", "scorelines", "forecasts", "export", "web"), "reading"),
    **dict.fromkeys(("score", "predict", "season", "plot"), "asking"),
}
"""Each with its module."""


def _explained(command: Callable[..., None]) -> Callable[..., None]:
    """Make an expected failure of the command end in a sentence and exit status 1."""

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        with console.advising_on(arguments["home"]):
            try:
                _run_with_current_tables(command, arguments)
                sys.stdout.flush()
            except BaseException as error:
                if isinstance(error, BrokenPipeError):
                    # Python flushes once more as it ends, and must not meet the pipe again.
                    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                    if _only_reads(command, arguments):
                        return  # the reader, such as `head`, has all that it wants
                message = explain(error)
                if isinstance(error, SystemExit) or not message:
                    raise
                prefix = "" if is_interruption(error) else "Error: "
                print(prefix + console.for_the_user(message), file=sys.stderr)
                raise typer.Exit(1) from None

    return wrapper


def _only_reads(command: Callable[..., None], arguments: dict[str, Any]) -> bool:
    if command.__name__ == "imports":
        return arguments["remove"] is None
    return command.__module__ != "flows.cli.writing"


def _run_with_current_tables(command: Callable[..., None], arguments: dict[str, Any]) -> None:
    """Run the command. If an older version published the warehouse, upgrade that and run again."""
    try:
        command(**arguments)
    except OutdatedError:
        _upgrade(arguments["home"])
        command(**arguments)


def _upgrade(home: Path | None) -> None:
    from flows.options import Options
    from flows.runs.publishing import upgrade_home

    upgrade_home(Options(home=home))


def make_app(only: str | None = None) -> typer.Typer:
    """With every command, or `only` one, which starts faster without the others' imports."""
    app = typer.Typer(
        callback=_start,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in [only] if only in _COMMANDS else _COMMANDS:
        module = import_module(f"flows.cli.{_COMMANDS[name]}")
        app.command(name)(_explained(getattr(module, "import_files" if name == "import" else name)))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("shotbase"))
        raise typer.Exit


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
    try:
        make_app(*sys.argv[1:2])(prog_name="shotbase")
    finally:
        gc.freeze()  # or Python spends up to a second looking for garbage as it ends
