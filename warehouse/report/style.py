"""What the charts have in common."""

from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from warehouse.charts.style import BLUE, GREEN, GREY, INK, ORANGE, PINK, SKY
from warehouse.connection import Connection
from warehouse.names import league_name, season_name
from warehouse.xg.evaluation import Evaluation
from warehouse.xg.what_if import WhatIf

SERIES = [(BLUE, "o"), (ORANGE, "s"), (GREEN, "^"), (PINK, "D"), (SKY, "v"), (INK, "P")]
LOOKS: dict[str, dict[str, Any]] = {
    "shotbase": {"label": "Shotbase xG", "color": BLUE, "marker": "o"},
    "understat": {"label": "Understat", "color": ORANGE, "marker": "s"},
    "blend": {"label": "Blend", "color": GREEN, "marker": "^"},
}


@dataclass(frozen=True)
class ReportData:
    """All that a chart may draw on."""

    db: Connection
    evaluation: Evaluation
    what_if: WhatIf

    def frame(self, query: str) -> Any:
        return self.db.execute(query).df()


def panels(title: str, count: int = 1, height: float = 4.4, **more: Any) -> tuple[Figure, Any]:
    figure = Figure((11, height), layout="constrained")
    figure.suptitle(title, x=0.005, ha="left", fontsize=14, fontweight="bold")
    return figure, figure.subplots(1, count, **more)


def as_percent(*axes: Any) -> None:
    for axis in axes:
        axis.set_major_formatter(PercentFormatter(1, decimals=0))


def diagonal(panel: Any) -> None:
    panel.axline((0, 0), slope=1, color=GREY, linewidth=1, linestyle="--", zorder=1)


def label_seasons(panel: Any, seasons: Any) -> None:
    years = sorted(set(seasons))
    panel.set_xticks(years, [season_name(year)[2:] for year in years], rotation=45, ha="right")
    panel.set_xlabel("Season")


def line_per_league(panel: Any, rows: Any, column: str) -> None:
    for (league, own), (colour, marker) in zip(rows.groupby("league"), SERIES, strict=False):
        name = league_name(league)
        panel.plot(own["season"], own[column], color=colour, marker=marker, label=name)
    label_seasons(panel, rows["season"])
