"""Options that several commands share. Each is also the variable SHOTBASE_<NAME>."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any

import typer

from etl.understat.scope import SIMULATED_LEAGUE, league_slug, parse_season
from warehouse.xg_sources import XG_SOURCES


def option(name: str, text: str, **more: Any) -> Any:
    variable = "SHOTBASE_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", envvar=variable, help=text, **more)


def _checked(parse: Any) -> Any:
    """Wrap a parser so that its message is shown. Typer hides all but a BadParameter's."""

    def parser(text: Any) -> Any:
        try:
            return parse(str(text))
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return parser


def _league(text: str) -> str:
    return SIMULATED_LEAGUE if text.lower() == SIMULATED_LEAGUE.lower() else league_slug(text)


def _xg(text: str) -> str:
    if text.lower() not in XG_SOURCES:
        raise ValueError(f"{text!r} is not one of {', '.join(XG_SOURCES)}")
    return text.lower()


def one_value_in_variable(
    context: typer.Context, parameter: typer.CallbackParam, names: list[str] | None
) -> list[str] | None:
    """Put a repeatable option's variable together again. Typer splits it at spaces."""
    source = context.get_parameter_source(str(parameter.name))
    return [" ".join(names)] if names and source and source.name == "ENVIRONMENT" else names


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
League = Annotated[
    str | None,
    option("league", "For example EPL or La_liga.", parser=_checked(_league), metavar="L"),
]
Season = Annotated[
    int | None,
    option("season", "For example 2019 or 2019/20.", parser=_checked(parse_season), metavar="S"),
]
Teams = Annotated[
    list[str] | None,
    option(
        "team", "A club. Give it twice for two clubs' meetings.", callback=one_value_in_variable
    ),
]
AsOf = Annotated[
    date | None,
    option(
        "as-of",
        "Use only what was known before this day.",
        parser=_checked(date.fromisoformat),
        metavar="YYYY-MM-DD",
    ),
]
Match = Annotated[int | None, option("match", "A match id.", min=-(2**53), max=2**53)]


def format_option(*choices: str) -> Any:
    """Return the option --format, with these choices.

    SHOTBASE_FORMAT is shared, so a command that lacks that format keeps its own default.
    """

    def check(context: typer.Context, parameter: typer.CallbackParam, value: str) -> str:
        source = context.get_parameter_source(str(parameter.name))
        if value in choices:
            return value
        if source and source.name == "ENVIRONMENT" and value in ("table", "csv", "json", "parquet"):
            return choices[0]
        raise typer.BadParameter(f"{value!r} is not one of {', '.join(choices)}")

    return option("format", "The form of the output.", callback=check, metavar="|".join(choices))


OutputFormat = Annotated[str, format_option("table", "csv", "json")]
Xg = Annotated[
    str,
    option(
        "xg",
        "Which xG to show.",
        parser=_checked(_xg),
        metavar="|".join(XG_SOURCES),
    ),
]
LeagueArgument = Annotated[str, typer.Argument(help="For example EPL or La_liga.")]
