"""The commands that read the warehouse. None of them loads Prefect.

If an older version published it, `main` upgrades it first.
"""

import logging
import sys
from pathlib import Path
from typing import Annotated

import duckdb
import typer

from flows.cli import params as p
from flows.cli.output import print_query
from warehouse import WarehouseError, connect
from warehouse.advice import how_to_get_xg
from warehouse.connection import Connection, scalar
from warehouse.current import connect_current
from warehouse.home import HomeFolder
from warehouse.query import filters
from warehouse.query.no_forecasts import explain_no_forecasts
from warehouse.resources import collect_garbage_rarely

log = logging.getLogger(__name__)


def sql(
    query: Annotated[str, typer.Argument(help="A query, or - to read it from standard input.")],
    form: p.OutputFormat = "table",
    home: p.HomePath = None,
) -> None:
    """Run a read-only query.

    Example: shotbase sql "from league_table('EPL', 2015)" --format csv
    """
    query = sys.stdin.read() if query == "-" else query
    with connect(home) as db:
        try:
            filters.allow_only_reading(db, query)
            print_query(db, query, form)
        except duckdb.Error as error:
            raise WarehouseError(str(error)) from None


def _print(db: Connection, query: str, readable: str, form: str) -> int:
    """Print the query's rows, as a table through the `readable` columns. Return their number."""
    print_query(db, f"{readable} from ({query})" if form == "table" else query, form)
    return int(scalar(db, f"select count(*) from ({query})"))


def scorelines(
    league: p.League = None,
    season: p.Season = None,
    team: p.Teams = None,
    match: p.Match = None,
    last: Annotated[
        int | None, p.option("last", "Only this many of the latest.", min=1, max=10**9)
    ] = None,
    form: p.OutputFormat = "table",
    home: p.HomePath = None,
) -> None:
    """Expected scorelines beside the real score and Understat's figures.

    Example: shotbase scorelines --team leicester --season 2015/16
    """
    with connect_current(home) as db:
        if not scalar(db, "select count(*) from expected_scorelines"):
            raise WarehouseError(
                f"There are no expected scorelines without xG. {how_to_get_xg(db)}"
            )
        query = filters.scorelines(db, filters.Filter(league, season, team or (), match), last)
        if not _print(db, query, filters.READABLE_SCORELINES, form):
            log.info("No match with shots fits. `shotbase status` shows what is held.")


def forecasts(
    league: p.League = None,
    season: p.Season = None,
    team: p.Teams = None,
    match: p.Match = None,
    form: p.OutputFormat = "table",
    today: p.Today = None,
    home: p.HomePath = None,
) -> None:
    """Forecasts for the coming fixtures, or for one match of any date.

    Example: shotbase forecasts --league EPL
    """
    with connect_current(home) as db:
        folder, wanted = HomeFolder(home), filters.Filter(league, season, team or (), match)
        day = folder.today(today)
        query = filters.coming_forecasts(db, wanted, day)
        if not _print(db, query, filters.READABLE_FORECASTS, form):
            log.info("%s", explain_no_forecasts(db, folder, wanted, day))


def status(
    form: Annotated[str, p.format_option("table", "json")] = "table",
    max_age: Annotated[
        float | None,
        p.option(
            "max-age", "Exit 1 unless a run published in this many days.", min=0, metavar="DAYS"
        ),
    ] = None,
    home: p.HomePath = None,
) -> None:
    """Coverage, freshness, faulty matches and recent runs.

    Example: shotbase status --format json
    """
    from flows.cli.status import check_age, print_status

    try:
        print_status(HomeFolder(home), as_json=form == "json")
    finally:  # even if the pipe is closed
        if max_age is not None:
            check_age(HomeFolder(home), max_age)


def export(
    folder: Annotated[Path, typer.Argument(help="Where to write.", file_okay=False, metavar="DIR")],
    form: Annotated[str, p.format_option("parquet", "csv")] = "parquet",
    home: p.HomePath = None,
) -> None:
    """Write every public table and view as a file.

    Example: shotbase export shots-export --format csv
    """
    from warehouse.query.export import export as write_files

    with connect_current(home) as db:
        for file in write_files(db, folder, form):
            print(file)


def web(
    port: Annotated[int, p.option("port", "0 takes any free port.", min=0, max=65535)] = 8400,
    today: p.Today = None,
    home: p.HomePath = None,
) -> None:
    """Serve the pages and the shot calculator on this machine.

    Example: shotbase web --port 8400
    """
    from warehouse.web.server import serve

    collect_garbage_rarely()
    if HomeFolder(home).database.exists():
        connect_current(home).close()
    serve(HomeFolder(home), port, today)
