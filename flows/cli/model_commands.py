"""The commands that put a question to the models. Each is a function of `warehouse` too."""

import logging
import re
import sys
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import duckdb
import typer

import warehouse
from flows.cli import params as p
from flows.cli import readable
from flows.cli.output import print_readably, print_rows
from flows.cli.readable import Row
from flows.runs.console import printable
from warehouse.forecasts.targets import Targets, targets_of

log = logging.getLogger(__name__)


def score(
    file: Annotated[Path, typer.Argument(help="A table of shots.", exists=True, dir_okay=False)],
    scale: Annotated[
        str, p.option("scale", "Of x and y: understat, opta, wyscout, statsbomb or metres.")
    ] = "understat",
    form: p.OutputFormat = "table",
    home: p.HomePath = None,
) -> None:
    """Print your own shots with xG, distance and angle added. Only x and y are needed.

    Example: shotbase score shots.csv --scale opta --format csv
    """
    from etl.importers.formats.any_format import read_shots_as_saved
    from warehouse.xg.own_shots import account, vocabulary

    shots = read_shots_as_saved(file, vocabulary.has_a_place)
    scored = warehouse.score(shots, scale=scale, home=home)
    for sentence in account.in_sentences(scored.attrs, len(scored)):
        print(printable(sentence), file=sys.stderr)
    cells = scored.astype(object).where(scored.notna(), None).itertuples(index=False, name=None)
    print_rows(list(scored.columns), (list(map(_negative_as_number, row)) for row in cells), form)


def _negative_as_number(cell: Any) -> Any:
    """Turn text such as `-1` into a number, or CSV would guard it as it does a formula."""
    if isinstance(cell, str) and cell.startswith("-") and re.fullmatch(r"-\d+(\.\d+)?", cell):
        return Decimal(cell)
    return cell


HomeTeam = Annotated[str, typer.Argument(metavar="HOME")]
AwayTeam = Annotated[str, typer.Argument(metavar="AWAY")]
Neutral = Annotated[bool, p.option("neutral", "On neutral ground.")]


def predict(
    home_team: HomeTeam,
    away_team: AwayTeam,
    as_of: p.AsOf = None,
    neutral: Neutral = False,
    form: p.OutputFormat = "table",
    home: p.HomePath = None,
) -> None:
    """Forecast a match between any two clubs of one league.

    Example: shotbase predict Arsenal Spurs --as-of 2022-10-01
    """
    found = warehouse.predict(home_team, away_team, as_of=as_of, neutral=neutral, home=home)
    _print(found, form, readable.prediction)


def markets(
    home_team: HomeTeam,
    away_team: AwayTeam,
    as_of: p.AsOf = None,
    neutral: Neutral = False,
    form: p.OutputFormat = "table",
    home: p.HomePath = None,
) -> None:
    """Fair odds for the result, totals, Asian handicaps, both to score and exact scores.

    Example: shotbase markets Arsenal Spurs --as-of 2022-10-01
    """
    found = warehouse.markets(home_team, away_team, as_of=as_of, neutral=neutral, home=home)
    _print(found, form, readable.market)


def season(
    league: p.LeagueArgument,
    year: p.Season = None,
    as_of: p.AsOf = None,
    assume: Annotated[
        list[str] | None,
        p.option(
            "assume",
            "A result to assume, as in 'Arsenal 0-1 Chelsea'. It can be given several times.",
            callback=p.one_value_in_variable,
        ),
    ] = None,
    form: p.OutputFormat = "table",
    home: p.HomePath = None,
) -> None:
    """Simulate the rest of a season: points, and title, top-four and relegation chances.

    Example: shotbase season EPL --as-of 2016-02-01 --assume "Arsenal 0-1 Leicester"
    """
    results = [_assumed_result(text) for text in assume or ()]
    found = warehouse.season(league, year, as_of=as_of, assume=results, home=home)
    _print_with_chances(found, form, readable.season_chances, home)


def _assumed_result(text: str) -> tuple[str, str, int, int]:
    found = re.fullmatch(r"(.+) (\d{1,2}) ?[-–:] ?(\d{1,2}) (.+)", text.strip())
    if not found:
        raise typer.BadParameter(f"write --assume as 'Arsenal 0-1 Chelsea', not as {text!r}")
    return found[1], found[4], int(found[2]), int(found[3])


def stakes(
    league: p.LeagueArgument,
    as_of: p.AsOf = None,
    form: p.OutputFormat = "table",
    home: p.HomePath = None,
) -> None:
    """What a win, draw or loss in each of the next 14 days' fixtures means for the season.

    Example: shotbase stakes EPL --as-of 2016-02-01
    """
    found = warehouse.stakes(league, as_of=as_of, home=home)
    _print_with_chances(found, form, readable.stake, home)
    if found.empty:
        log.info("No fixture of the next 14 days is held and still to be played.")


def race(
    league: p.LeagueArgument,
    year: p.Season = None,
    form: p.OutputFormat = "table",
    home: p.HomePath = None,
) -> None:
    """A season's chances, week by week.

    Example: shotbase race EPL --season 2015/16 --format csv
    """
    found = warehouse.race(league, year, home=home)
    _print_with_chances(found, form, readable.season_chances, home)


def _print_with_chances(
    frame: Any, form: str, as_read: Callable[[Row, Targets], Row], home: Path | None
) -> None:
    """Print rows of one league-season, whose chances are shown by whether they are settled."""
    targets = {}
    if len(frame):
        with warehouse.connect(home) as db:
            targets = targets_of(db, frame["league"][0], frame["season"][0])
    _print(frame, form, lambda row: as_read(row, targets))


def _print(frame: Any, form: str, as_read: Callable[[Row], Row]) -> None:
    for note in frame.attrs.get("notes", ()):
        log.info("%s", note)
    with duckdb.connect() as db:
        print_readably(db.register("found", frame), "from found", form, as_read)
