"""The commands that talk to the source."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from flows import defaults
from flows.cli import params as p
from warehouse.home import HomeFolder

if TYPE_CHECKING:
    from flows.options import Options


def checked_options(**given: Any) -> "Options":
    from pydantic import ValidationError

    from flows.options import Options

    try:
        return Options(**given)
    except ValidationError as error:
        first = error.errors()[0]
        name = "".join(f"--{part}: ".replace("_", "-") for part in first["loc"])
        raise typer.BadParameter(name + first["msg"].removeprefix("Value error, ")) from None


def _launch(flow: str, given: dict[str, Any]) -> None:
    options = checked_options(**given)
    HomeFolder(options.home).create()
    from flows.hosting.launch import launch

    launch(flow, options)


def run(
    home: p.HomePath = None,
    leagues: p.Leagues = defaults.LEAGUES,
    seasons: p.Seasons = defaults.SEASONS,
    source: p.Source = defaults.SOURCE,
    base_url: p.BaseUrl = defaults.BASE_URL,
    mirror_url: p.MirrorUrl = defaults.MIRROR_URL,
    rate: p.Rate = defaults.RATE,
    ignore_robots: p.IgnoreRobots = False,
    recheck: p.Recheck = False,
    fill_lineups: p.FillLineups = False,
    refit: p.Refit = False,
    use: p.Use = None,
    today: p.Today = None,
    lock_wait: p.LockWait = defaults.LOCK_WAIT_S,
) -> None:
    """The nightly flow: ingest, then model.

    Example: shotbase run --source mirror --leagues EPL,La_liga
    """
    _launch("nightly", locals())


def ingest(
    home: p.HomePath = None,
    leagues: p.Leagues = defaults.LEAGUES,
    seasons: p.Seasons = defaults.SEASONS,
    source: p.Source = defaults.SOURCE,
    base_url: p.BaseUrl = defaults.BASE_URL,
    mirror_url: p.MirrorUrl = defaults.MIRROR_URL,
    rate: p.Rate = defaults.RATE,
    ignore_robots: p.IgnoreRobots = False,
    recheck: p.Recheck = False,
    fill_lineups: p.FillLineups = False,
    today: p.Today = None,
    lock_wait: p.LockWait = defaults.LOCK_WAIT_S,
) -> None:
    """Fetch what is missing or changed, and publish it.

    Example: shotbase ingest --leagues EPL --seasons 2022/23
    """
    _launch("ingest", locals())


def schedule(
    cron: Annotated[str, p.option("cron", "When to run.")] = defaults.CRON,
    timezone: Annotated[str, p.option("timezone", "The zone of --cron.")] = "UTC",
    ui_port: Annotated[
        int, p.option("ui-port", "For the local Prefect server, if free.", min=0, max=65535)
    ] = 4200,
    home: p.HomePath = None,
    leagues: p.Leagues = defaults.LEAGUES,
    seasons: p.Seasons = defaults.SEASONS,
    source: p.Source = defaults.SOURCE,
    base_url: p.BaseUrl = defaults.BASE_URL,
    mirror_url: p.MirrorUrl = defaults.MIRROR_URL,
    rate: p.Rate = defaults.RATE,
    ignore_robots: p.IgnoreRobots = False,
    recheck: p.Recheck = False,
    fill_lineups: p.FillLineups = False,
    today: p.Today = None,
    lock_wait: p.LockWait = defaults.LOCK_WAIT_S,
) -> None:
    """Keep `run` on a Prefect schedule until stopped.

    Uses your Prefect server or Cloud if one is set, and otherwise starts a local server.

    Example: shotbase schedule --seasons 2014- --cron "30 5 * * *"
    """
    given = {k: v for k, v in locals().items() if k not in ("cron", "timezone", "ui_port")}
    options = checked_options(**given)
    from flows.hosting.schedule import check_schedule, keep_scheduled

    try:
        check_schedule(cron, timezone)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    keep_scheduled(options, cron, timezone, ui_port)
