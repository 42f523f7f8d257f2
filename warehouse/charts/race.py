"""A season's race: the chances of the title, the top four and relegation, week by week."""

from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.dates import num2date
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from warehouse.charts.style import BLUE, GREEN, GREY, INK, ORANGE, PINK, SKY, framed, styled
from warehouse.connection import HomePath
from warehouse.forecasts.seasons import SIMULATIONS_A_WEEK, contenders, race
from warehouse.names import everyday_name, league_name, season_name

_TITLES = {
    "title_prob": "Title",
    "top_four_prob": "Top four",
    "relegation_prob": "Relegation, without any play-off",
}
_COLOURS = (BLUE, ORANGE, GREEN, PINK, INK, SKY)


def plot_race(league: str, season: int | str | None = None, *, home: HomePath = None) -> Figure:
    """Draw each club's chances on each Tuesday of a season. The main contenders are named."""
    weeks = race(league, season, home=home)
    name = f"{league_name(weeks['league'][0])} {season_name(weeks['season'][0])}"
    subtitle = (
        f"Each Tuesday’s chances, from {SIMULATIONS_A_WEEK:,} simulations of the matches still to "
        "be played. The other clubs are grey."
    )
    subtitle = " ".join([subtitle, *weeks.attrs["notes"][1:]])
    with styled():
        figure, body = framed(f"{name}: the race", subtitle, (10, 9), home, "Forecasts: Shotbase")
        for panel, column in zip(body.subplots(3, sharex=True), _TITLES, strict=True):
            _draw_chances(panel, weeks, column)
    return figure


def _draw_chances(panel: Any, weeks: pd.DataFrame, column: str) -> None:
    chances = weeks.pivot(index="as_of", columns="team", values=column)
    named = contenders(weeks, column, len(_COLOURS))
    marker = "o" if len(chances) == 1 else ""
    for team in chances.columns.difference(named):
        panel.plot(chances[team], color=GREY, lw=0.7, alpha=0.5, marker=marker)
    for team, colour in zip(named, cycle(_COLOURS)):
        panel.plot(
            chances[team], color=colour, lw=2, label=" " + everyday_name(team), marker=marker
        )
    panel.set(title=_TITLES[column], ylim=(-0.03, 1.03), xmargin=0.01)
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    panel.xaxis.set_major_formatter(lambda day, _: f"{num2date(day):%d %b}".lstrip("0"))  # type: ignore[no-untyped-call]
    if named:
        panel.legend(loc="center left", bbox_to_anchor=(1, 0.5))
