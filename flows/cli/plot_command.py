"""The command `plot`, which is thin over the functions `warehouse.plot_*`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

import warehouse
from flows.cli import params as p
from flows.runs.failures import RunError

_SUBJECTS = {
    "match": "a match's id, or its two clubs",
    "player": "a player",
    "players": "two players",
    "team": "a club",
    "shots": "a club",
    "race": "a league",
    "points": "a league",
}
_SUBJECT_COUNTS = {"match": (1, 2), "players": (2,)}
_WITHOUT_A_CHOICE_OF_XG = ("players", "race")
_FILE_TYPES = (".png", ".svg", ".pdf")


def plot(
    kind: Annotated[str, typer.Argument(metavar="|".join(_SUBJECTS))],
    subjects: Annotated[list[str], typer.Argument(metavar="WHAT...", help="Names or ids.")],
    out: Annotated[Path, p.option("out", "A .png, .svg or .pdf file.", dir_okay=False)] = Path(
        "chart.png"
    ),
    year: p.Season = None,
    xg: p.Xg = "shotbase",
    home: p.HomePath = None,
) -> None:
    """Draw a match, a player's shots, two players' percentiles, a club's xG over time, its shots
    for and against, a season's race, or a league's points against its expected points.

    Example: shotbase plot match Arsenal Leicester --season 2015/16 --out match.pdf
    """
    if kind not in _SUBJECTS:
        raise typer.BadParameter(f"the kind is one of {', '.join(_SUBJECTS)}, not {kind!r}")
    if len(subjects) not in _SUBJECT_COUNTS.get(kind, (1,)):
        raise typer.BadParameter(
            f"{kind} takes {_SUBJECTS[kind]}. Put a name of several words in quotes"
        )
    if out.suffix.lower() not in _FILE_TYPES:
        raise typer.BadParameter(f"--out must end in .png, .svg or .pdf, not {out.name!r}")
    options: dict[str, Any] = {"season": year, "home": home}
    if kind not in _WITHOUT_A_CHOICE_OF_XG:
        options["xg"] = xg
    elif xg != "shotbase":
        raise typer.BadParameter(f"{kind} does not take --xg")
    from warehouse.charts.files import is_as_we_saved_it, save  # slow to import

    if out.exists() and not is_as_we_saved_it(out):
        raise RunError(f"{out} is not as `plot` left it. Move it, or choose another --out.")
    names_or_ids = [int(text) if re.fullmatch(r"-?\d{1,15}", text) else text for text in subjects]
    save(getattr(warehouse, f"plot_{kind}")(*names_or_ids, **options), out)
    print(out)
