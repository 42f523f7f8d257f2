"""Options that several commands share. Each is also the variable SHOTBASE_<NAME>."""

from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from etl.understat.scope import SIMULATED_LEAGUE, league_slug, parse_season


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def option(name: str, text: str, **more: Any) -> Any:
    variable = "SHOTBASE_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", envvar=variable, help=text, **more)


def _checked(parse: Any) -> Any:
    """Typer hides a parser's own message unless it comes as a BadParameter."""

    def parser(text: Any) -> Any:
        try:
            return parse(str(text))
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return parser


def _league(text: str) -> str:
    return SIMULATED_LEAGUE if text.lower() == SIMULATED_LEAGUE.lower() else league_slug(text)


HomePath = Annotated[
    Path | None,
    option(
        "home", "The folder that holds everything. Default: your user data folder.", file_okay=False
    ),
]
Today = Annotated[
    date | None,
    option(
        "today",
        "Act as if this were the date.",
        parser=_checked(date.fromisoformat),
        metavar="YYYY-MM-DD",
    ),
]
LockWait = Annotated[
    float, option("lock-wait", "Seconds to wait for a read-write connection to let go of the file.")
]
Leagues = Annotated[str, option("leagues", "Comma-separated.")]
Seasons = Annotated[str, option("seasons", "2019, 2019/20, 2014-2022, or 2014- for up to now.")]
Source = Annotated[str, option("source", "understat, mirror, or several in the order to use them.")]
BaseUrl = Annotated[str, option("base-url", "Understat's address.")]
MirrorUrl = Annotated[str, option("mirror-url", "The address of the mirror's folder.")]
Rate = Annotated[float, option("rate", "Requests a second. 0 is unpaced, for loopback only.")]
IgnoreRobots = Annotated[
    bool, option("ignore-robots", "For an operator who has settled the matter with the source.")
]
Recheck = Annotated[bool, option("recheck", "Read every league list now, settled or not.")]
FillLineups = Annotated[
    bool, option("fill-lineups", "Also fetch imported matches that have no line-up.")
]
Refit = Annotated[bool, option("refit", "Fit a new xG model now, and take off any pin.")]
Use = Annotated[
    str | None, option("use", "Pin a saved model. 'auto' takes the pin off.", metavar="ID")
]
League = Annotated[
    str | None,
    option("league", "For example EPL or La_liga.", parser=_checked(_league), metavar="L"),
]
Season = Annotated[
    int | None,
    option("season", "For example 2019 or 2019/20.", parser=_checked(parse_season), metavar="S"),
]
Team = Annotated[str | None, option("team", "A club, in any case, with or without accents.")]
Match = Annotated[int | None, option("match", "A match id.", min=0, max=2**53)]
OutputFormat = Annotated[Format, option("format", "How to print the rows.")]
