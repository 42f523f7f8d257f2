"""The commands that change the warehouse."""

import re
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from flows import system
from flows.cli import model_commands, query_commands
from flows.cli import params as p
from flows.cli.output import print_rows
from flows.cli.run_options import with_options
from flows.hosting.launch import launch
from flows.options import SPLIT, Options
from warehouse.errors import OutdatedError
from warehouse.home import HomeFolder
from warehouse.system import shell_word

_MODELLING = ("refit", "use")
_FETCHING = [n for n in Options.model_fields if n not in ("home", "lock_wait", *_MODELLING)]


def demo(
    home: Annotated[
        Path | None,
        typer.Option(help="Default: a folder named demo inside your usual home.", file_okay=False),
    ] = None,
) -> None:
    """See everything work on a simulated league, with no network.

    Example: shotbase demo
    """
    from flows.cli.demo import demo_home, run_demo

    folder = demo_home(home)
    run_demo(folder)
    print("\nThe latest expected scorelines. The clubs, players and shots are all made up.\n")
    query_commands.scorelines(home=folder.path, last=6)
    print("\nThe rest of the season, played 20,000 times.\n")
    model_commands.season("Demo", home=folder.path)
    # The command as it was typed, since a fresh install may not be on the PATH.
    typed, on_the_path = Path(sys.argv[0]), Path(shutil.which("shotbase") or "")
    is_elsewhere = typed.stem == "shotbase" and typed.parent != on_the_path.parent
    command = system.program_word(typed) if is_elsewhere else "shotbase"
    print("\nTry next:")
    for arguments in (
        "web",
        "forecasts",
        "sql \"select team, points, xpts from league_table('Demo', 2023)\"",
        "evaluate",
        "status",
    ):
        print(f"  {command} {arguments} --home {shell_word(folder.path)}")


@with_options("today")
def import_files(
    options: Options,
    paths: Annotated[
        list[Path], typer.Argument(help="Files or folders.", exists=True, metavar="PATH...")
    ],
    league: p.League = None,
    season: p.Season = None,
    replace: Annotated[
        bool, p.option("replace", "Where the files differ from what is held, take their word.")
    ] = False,
    no_model: Annotated[
        bool, p.option("no-model", "Fit no new model. One that is there still scores the shots.")
    ] = False,
) -> None:
    """Load files that you already have, then do what `model` does.

    Reads tables of shots, fixtures or results (CSV, xlsx, Parquet, JSON, rds), league and match
    JSON, saved pages, zip archives, and Shotbase's own export and archive. --league is only for
    clubs that Shotbase does not know.

    Example: shotbase import ~/Downloads/understat
    """
    from etl.importers.intake.importing import ImportOptions
    from flows import pipeline

    pipeline.import_files(options, paths, ImportOptions(league, season, replace), not no_model)


@with_options()
def imports(
    options: Options,
    remove: Annotated[
        str | None,
        typer.Option(help="Withdraw this import. Its files are set aside.", metavar="ID"),
    ] = None,
    form: p.OutputFormat = "table",
) -> None:
    """List what has been imported, or withdraw one import.

    Example: shotbase imports --remove 3
    """
    from etl.archive.imports import read_records

    home = HomeFolder(options.home).existing()
    if remove is not None:
        from flows import pipeline

        print(f"Withdrew import {remove}. Its files are in {pipeline.withdraw(options, remove)}")
        return
    if home.needs_upgrade:
        raise OutdatedError(f"{home.path} is in an older format.")
    rows = []
    for record in read_records(home.archive):
        imported_at, files = record.imported_at.replace(microsecond=0), ", ".join(record.paths)
        rows.append((str(record.import_id), imported_at, record.matches, record.lists, files))
    print_rows(["id", "imported_at", "matches", "lists", "files"], rows, form)


@with_options(*_FETCHING, *_MODELLING)
def run(options: Options) -> None:
    """The nightly flow: ingest, then model.

    Example: shotbase run --leagues EPL,La_liga --seasons 2014-
    """
    HomeFolder(options.home).create()
    launch("nightly", options)


@with_options(*_FETCHING)
def ingest(options: Options) -> None:
    """Fetch what is missing or changed, and publish it.

    Example: shotbase ingest --leagues EPL --seasons 2022/23
    """
    HomeFolder(options.home).create()
    launch("ingest", options)


@with_options(*_MODELLING, "today")
def model(options: Options) -> None:
    """Fit xG if needed; write xG, scorelines and forecasts.

    It fits when there is no model, when the attempts have grown by 10%, or when another season
    has finished, unless a model is pinned. The table `models` lists the saved ones.

    Example: shotbase model --refit
    """
    HomeFolder(options.home).existing()
    launch("model", options)


@with_options(*_FETCHING)
def schedule(
    options: Options,
    cron: Annotated[str, p.option("cron", "When to run.")] = "0 4 * * *",
    timezone: Annotated[str, p.option("timezone", "The zone of --cron.")] = "UTC",
    ui_port: Annotated[
        int, p.option("ui-port", "For the local Prefect server, if free.", min=0, max=65535)
    ] = 4200,
) -> None:
    """Keep `run` on a Prefect schedule until stopped.

    Uses your Prefect server or Cloud if one is set, and otherwise starts a local server.

    Example: shotbase schedule --seasons 2014- --cron "30 5 * * *"
    """
    from flows.hosting.schedule import check_schedule, keep_scheduled

    try:
        check_schedule(cron, timezone)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    keep_scheduled(options, cron, timezone, ui_port)


@with_options()
def rebuild(options: Options) -> None:
    """Remake the DuckDB file from the home, offline.

    Tables and views that you made in the file are kept.

    Example: shotbase rebuild
    """
    from flows import pipeline

    pipeline.rebuild(options)


@with_options()
def evaluate(
    options: Options,
    split: Annotated[
        str,
        p.option("split", "holdout (the newest finished season), folds, or a share such as 20%."),
    ] = "holdout",
) -> None:
    """Compare a ladder of xG models, and write the report.

    Example: shotbase evaluate --split 20%
    """
    if not re.fullmatch(SPLIT, split):
        raise typer.BadParameter(f"--split is holdout, folds, or 1% to 50%, not {split!r}")
    from flows import pipeline

    print(pipeline.evaluate(options, split))
