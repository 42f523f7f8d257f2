"""The commands that read the warehouse. None of them loads Prefect.

If an older version published it, `main` upgrades it first.
"""

import logging
import sys
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import duckdb
import typer

from flows.cli import params as p
from flows.cli import readable
from flows.cli.output import print_query, print_readably, print_records
from warehouse import WarehouseError, connect
from warehouse.advice import how_to_get_xg
from warehouse.connection import records, scalar
from warehouse.current import connect_current
from warehouse.forecasts import DAYS_AHEAD
from warehouse.home import HomeFolder
from warehouse.names import league_name, season_name
from warehouse.query import filters
from warehouse.query.no_forecasts import explain_no_forecasts
from warehouse.query.standings import table_query
from warehouse.resources import collect_garbage_rarely
from warehouse.xg_sources import xg_source

log = logging.getLogger(__name__)

_MOST_DAYS = 400


def sql(
    query: Annotated[str, typer.Argument(help="A query, or - to read it from standard input.")],
    form: p.OutputFormat = "table",
    home: p.HomePath = None,
) -> None:
    """Run a read-only query.

    Example: shotbase sql "from league_table('EPL', 2015)" --format csv
    """
    if query == "-":
        try:
            query = sys.stdin.read()
        except UnicodeDecodeError:
            raise WarehouseError("The query is not UTF-8. Save it as UTF-8.") from None
    with connect(home) as db:
        try:
            filters.allow_only_reading(db, query)
            print_query(db, query, form)
        except duckdb.Error as error:
            raise WarehouseError(str(error)) from None


def table(
    league: p.LeagueArgument,
    season: Annotated[
        str | None, typer.Argument(help="For example 2015/16. Default: the latest with a result.")
    ] = None,
    xg: p.Xg = "shotbase",
    form: p.OutputFormat = "table",
    home: p.HomePath = None,
) -> None:
    """A league's table, with xG and expected points.

    Example: shotbase table EPL 2015/16
    """
    with connect_current(home) as db:
        query = table_query(db, league, season, xg)
        (about,) = records(db, f"from seasons semi join ({query}) using (league, season)")
        name = f"{league_name(about['league'])} {season_name(about['season'])}"
        stopped = ", when it was stopped" if about["is_stopped"] and about["is_over"] else ""
        log.info("%s, with results up to %s%s.", name, about["results_to"], stopped)
        print_readably(db, query, form, readable.standing)
        if not scalar(db, f"select count(xpts) from ({query})"):
            log.info("None of its matches has shots with xG.")


def scorelines(
    league: p.League = None,
    season: p.Season = None,
    team: p.Teams = None,
    match: p.Match = None,
    last: Annotated[
        int | None, p.option("last", "Only this many of the latest.", min=1, max=10**9)
    ] = None,
    xg: p.Xg = "shotbase",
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
        wanted = filters.Filter(league, season, team or (), match)
        query = filters.scorelines(db, wanted, last, xg_source(xg))
        print_readably(db, query, form, readable.scoreline)
        if not scalar(db, f"select count(*) from ({query})"):
            log.info("No match with shots fits. `shotbase status` shows what is held.")


def forecasts(
    league: p.League = None,
    season: p.Season = None,
    team: p.Teams = None,
    match: p.Match = None,
    as_of: p.AsOf = None,
    days: Annotated[
        int | None, p.option("days", "How many days ahead. Default: 14.", min=0, max=_MOST_DAYS)
    ] = None,
    form: p.OutputFormat = "table",
    today: p.Today = None,
    home: p.HomePath = None,
) -> None:
    """Forecasts for the coming fixtures, or for one match of any date.

    Example: shotbase forecasts --league EPL
    """
    with connect_current(home) as db:
        folder, wanted = HomeFolder(home), filters.Filter(league, season, team or (), match)
        day = as_of or folder.today(today)
        is_stored = as_of is None and days is None
        if is_stored:
            query = filters.coming_forecasts(db, wanted, day)
        else:
            from warehouse.forecasts.coming import register_coming  # slow to import

            if days is None:
                days = DAYS_AHEAD if match is None else _MOST_DAYS
            query = register_coming(db, wanted.matches(db), day, days)
        rows = records(db, query)
        if form == "table":
            _print_by_league(rows)
        else:
            print_query(db, query, form)
        if not rows and is_stored:
            log.info("%s", explain_no_forecasts(db, folder, wanted, day))
        elif not rows:
            log.info("No fixture that fits is held from %s up to %s days later.", day, days)


def _print_by_league(forecasts: list[dict[str, Any]]) -> None:
    for number, (league, group) in enumerate(groupby(forecasts, lambda row: row["league"])):
        rows = list(group)
        heading = f"{league_name(league)}, as forecast on {max(row['made_on'] for row in rows)}"
        if known := [row["results_to"] for row in rows if row["results_to"]]:
            heading += f" from results up to {min(known)}"
        if number:
            print()
        print(heading)
        print_records([readable.forecast(row) for row in rows])


def status(
    form: Annotated[str, p.format_option("table", "json")] = "table",
    max_age: Annotated[
        float | None,
        p.option(
            "max-age", "Exit 1 unless a run published in this many days.", min=0, metavar="DAYS"
        ),
    ] = None,
    all_seasons: Annotated[
        bool, p.option("all", "List every season, not only those that need attention.")
    ] = False,
    home: p.HomePath = None,
) -> None:
    """What each league holds, what needs attention, and recent runs.

    Example: shotbase status --format json
    """
    from flows.cli.status import check_age, print_status

    try:
        print_status(HomeFolder(home), as_json=form == "json", all_seasons=all_seasons)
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
    if HomeFolder(home).published_file:
        connect_current(home).close()
    serve(HomeFolder(home), port, today)
