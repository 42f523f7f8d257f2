"""The entry point: the list of commands, and how each ends."""

import io
import os
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from flows import system
from flows.runs import console
from flows.runs.failures import explain, is_interruption
from warehouse.errors import OutdatedError

_COMMANDS_BY_MODULE = {
    "run_commands": "demo run ingest import imports model schedule rebuild evaluate",
    "query_commands": "status sql table scorelines forecasts export web",
    "model_commands": "score predict markets season stakes race",
    "plot_command": "plot",
}
_MODULE_OF = {
    name: module for module, names in _COMMANDS_BY_MODULE.items() for name in names.split()
}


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
                    if _may_ignore_closed_pipe(command, arguments):
                        return  # the reader, such as `head`, has all that it wants
                message = explain(error)
                if isinstance(error, SystemExit) or not message:
                    raise
                prefix = "" if is_interruption(error) else "Error: "
                print(prefix + console.for_the_user(message), file=sys.stderr)
                raise typer.Exit(1) from None

    return wrapper


def _may_ignore_closed_pipe(command: Callable[..., None], arguments: dict[str, Any]) -> bool:
    """Whether the command only reads the home, so that nothing is left undone if it stops early."""
    if command.__name__ == "imports":
        return arguments["remove"] is None
    return command.__module__ != "flows.cli.run_commands"


def _run_with_current_tables(command: Callable[..., None], arguments: dict[str, Any]) -> None:
    """Run the command. If an older version published the warehouse, upgrade that and run again."""
    try:
        command(**arguments)
    except OutdatedError:
        _upgrade(arguments["home"])
        command(**arguments)


def _upgrade(home: Path | None) -> None:
    from flows import pipeline
    from flows.options import Options

    pipeline.upgrade(Options(home=home))


def make_app(only: str | None = None) -> typer.Typer:
    """Return the app with every command, or with `only` one, which starts faster."""
    app = typer.Typer(
        callback=_start,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    names = [only] if only in _MODULE_OF else list(_MODULE_OF)
    for name in names:
        module = import_module(f"flows.cli.{_MODULE_OF[name]}")
        command = getattr(module, "import_files" if name == "import" else name)
        app.command(name)(_explained(command))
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
    system.stop_as_on_ctrl_c()
    system.report_closed_pipe_as_on_posix()
    _use_utf_8()
    arguments = system.command_line()
    make_app(arguments[0] if arguments else None)(arguments, prog_name="shotbase")


def _use_utf_8() -> None:
    """Read and write UTF-8. The default may be ASCII under cron, and cp1252 in a Windows pipe."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
