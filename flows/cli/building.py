"""The commands that change the warehouse with no network."""

import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from flows import defaults
from flows.cli import params as p
from flows.cli import reading
from flows.cli.fetching import checked_options
from flows.cli.output import print_rows
from warehouse.errors import WarehouseError
from warehouse.home import HOW_TO_FILL, HomeFolder


def _existing(path: Path | None) -> Path:
    home = HomeFolder(path)
    if not home.exists:
        raise WarehouseError(f"There is no home in {home.path} yet. {HOW_TO_FILL}, or pass --home.")
    return home.path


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

    own = demo_home(home)
    run_demo(own)
    print("\nThe latest expected scorelines. The clubs, players and shots are all made up.\n")
    reading.scorelines(home=own.path, last=6)
    # The command as it was typed, since a fresh install may not be on the PATH.
    command = sys.argv[0] if Path(sys.argv[0]).name == "shotbase" else "shotbase"
    if shutil.which("shotbase") == command:
        command = "shotbase"
    print("\nTry next:")
    for arguments in (
        "web",
        "forecasts",
        "sql \"select team, points, xpts from league_table('Demo', 2023)\"",
        "evaluate",
        "status",
    ):
        print(f"  {shlex.quote(command)} {arguments} --home {shlex.quote(str(own.path))}")


def import_files(
    paths: Annotated[
        list[Path], typer.Argument(help="Files or folders.", exists=True, metavar="PATH...")
    ],
    league: p.League = None,
    season: p.Season = None,
    replace: Annotated[
        bool, p.option("replace", "Where the files differ from what is held, take their word.")
    ] = False,
    no_model: Annotated[
        bool, p.option("no-model", "Fit no model. One that is there still scores the shots.")
    ] = False,
    home: p.HomePath = None,
    today: p.Today = None,
    lock_wait: p.LockWait = defaults.LOCK_WAIT_S,
) -> None:
    """Load files that you already have, then do what `model` does.

    Reads tables of shots or fixtures (CSV, xlsx, Parquet, JSON, rds), league and match JSON, saved
    pages, zip archives, and Shotbase's own export and archive. --league is only for clubs that
    Shotbase does not know.

    Example: shotbase import ~/Downloads/understat
    """
    options = checked_options(home=home, today=today, lock_wait=lock_wait)
    from etl.importers.intake import ImportOptions
    from flows.runs.importing import import_paths

    import_paths(options, paths, ImportOptions(league, season, replace), with_model=not no_model)


def imports(
    remove: Annotated[
        str | None,
        typer.Option(help="Withdraw this import. Its files are set aside.", metavar="ID"),
    ] = None,
    form: p.OutputFormat = p.Format.TABLE,
    home: p.HomePath = None,
    lock_wait: p.LockWait = defaults.LOCK_WAIT_S,
) -> None:
    """List what has been imported, or withdraw one import.

    Example: shotbase imports --remove 3
    """
    if remove is not None:
        from flows.runs.importing import remove_import

        return remove_import(checked_options(home=_existing(home), lock_wait=lock_wait), remove)
    from etl.archive.store import Archive
    from etl.archive.withdrawals import list_imports

    rows = [
        (i.import_id, i.imported_at.replace(microsecond=0), i.matches, i.lists, ", ".join(i.paths))
        for i in list_imports(Archive(HomeFolder(_existing(home)).archive, is_read_only=True))
    ]
    return print_rows(["id", "imported_at", "matches", "lists", "files"], rows, form)


def model(
    refit: p.Refit = False,
    use: p.Use = None,
    home: p.HomePath = None,
    today: p.Today = None,
    lock_wait: p.LockWait = defaults.LOCK_WAIT_S,
) -> None:
    """Fit xG if needed; write xG, scorelines and forecasts.

    It fits when there is no model, when the attempts have grown by 10%, or when another season
    has finished, unless a model is pinned. The table `models` lists the saved ones.

    Example: shotbase model --refit
    """
    options = checked_options(refit=refit, use=use, home=home, today=today, lock_wait=lock_wait)
    _existing(home)
    from flows.hosting.launch import launch

    launch("model", options)


def rebuild(home: p.HomePath = None, lock_wait: p.LockWait = defaults.LOCK_WAIT_S) -> None:
    """Remake the DuckDB file from the home, offline.

    Tables and views that you made in the file are kept.

    Example: shotbase rebuild
    """
    from flows.runs.run import recorded

    with recorded(checked_options(home=_existing(home), lock_wait=lock_wait), "rebuild") as run:
        run.publish(afresh=True)


def evaluate(
    split: Annotated[
        str,
        p.option(
            "split",
            "holdout (the newest finished season), folds, or a share of matches such as 20%.",
        ),
    ] = "holdout",
    home: p.HomePath = None,
    lock_wait: p.LockWait = defaults.LOCK_WAIT_S,
) -> None:
    """Compare a ladder of xG models, and write the report.

    Example: shotbase evaluate --split 20%
    """
    if not re.fullmatch(r"holdout|folds|([1-9]|[1-4][0-9]|50)%?", split):
        raise typer.BadParameter(f"--split is holdout, folds, or 1% to 50%, not {split!r}")
    from flows.runs.evaluating import evaluate_home

    print(evaluate_home(checked_options(home=_existing(home), lock_wait=lock_wait), split))
