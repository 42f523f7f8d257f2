"""The commands that put a question to the models. Each is a function of `warehouse` too."""

import re
import sys
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import duckdb
import typer

import warehouse
from flows.cli import params as p
from flows.cli.output import print_result, print_rows
from flows.runs.console import printable
from flows.runs.failures import RunError
from warehouse.home import add_home_option
from warehouse.query import filters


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


def predict(
    home_team: Annotated[str, typer.Argument(metavar="HOME")],
    away_team: Annotated[str, typer.Argument(metavar="AWAY")],
    as_of: p.AsOf = None,
    neutral: Annotated[bool, p.option("neutral", "On neutral ground.")] = False,
    form: p.OutputFormat = "table",
    home: p.HomePath = None,
) -> None:
    """Forecast a match between any two clubs of one league.

    Example: shotbase predict Arsenal Spurs --as-of 2022-10-01
    """
    found = warehouse.predict(home_team, away_team, as_of=as_of, neutral=neutral, home=home)
    _print(found, filters.READABLE_PREDICTION, form)


def season(
    league: Annotated[str, typer.Argument(help="For example EPL or La_liga.")],
    year: p.Season = None,
    as_of: p.AsOf = None,
    form: p.OutputFormat = "table",
    home: p.HomePath = None,
) -> None:
    """Simulate the rest of a season: points, and title, top-four and relegation chances.

    Example: shotbase season EPL --as-of 2016-02-01
    """
    _print(warehouse.season(league, year, as_of=as_of, home=home), filters.READABLE_SEASON, form)


def _print(frame: Any, readable: str, form: str) -> None:
    """Print a data frame. As a table, it has only the columns that `readable` selects."""
    with duckdb.connect() as db:
        db.register("found", frame)
        query = f"{readable} from found" if form == "table" else "from found"
        print_result(db.execute(query), form)


def plot(
    kind: Annotated[str, typer.Argument(metavar="match|player|team")],
    subject: Annotated[str, typer.Argument(help="A match's id, or a name or id.")],
    out: Annotated[Path, p.option("out", "A .png or .svg file.", dir_okay=False)] = Path(
        "chart.png"
    ),
    year: p.Season = None,
    home: p.HomePath = None,
) -> None:
    """Draw a match, a player's shots, or a club's xG over time.

    Example: shotbase plot player "Harry Kane" --season 2017/18 --out kane.svg
    """
    if kind not in ("match", "player", "team"):
        raise typer.BadParameter(f"the kind is match, player or team, not {kind!r}")
    if out.suffix.lower() not in (".png", ".svg"):
        raise typer.BadParameter(f"--out must end in .png or .svg, not {out.name!r}")
    is_id = re.fullmatch(r"-?\d{1,15}", subject)
    if kind == "match" and (not is_id or year):
        cause = "a match takes only its id, which `shotbase scorelines` shows"
        raise typer.BadParameter(add_home_option(cause, home))
    from warehouse.charts.style import is_as_we_saved_it, save

    if out.exists() and not is_as_we_saved_it(out):
        raise RunError(f"{out} is not as `plot` left it. Move it, or choose another --out.")
    name_or_id = int(subject) if is_id else subject
    if kind == "match":
        figure = warehouse.plot_match(int(subject), home=home)
    elif kind == "player":
        figure = warehouse.plot_player(name_or_id, season=year, home=home)
    else:
        figure = warehouse.plot_team(name_or_id, season=year, home=home)
    save(figure, out)
    print(out)
