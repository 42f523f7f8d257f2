"""Where shots are taken, and what place does to their chance."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm, PowerNorm
from matplotlib.figure import Figure
from scipy.stats import beta

from warehouse.charts.pitches import draw_goal_end
from warehouse.charts.style import BLUE, GREY, INK, ORANGE, SCALE
from warehouse.pitch import LENGTH_M, METRES, UNDERSTAT, WIDTH_M
from warehouse.report.style import ReportData, as_percent, panels
from warehouse.xg.what_if import Precedents

_DEPTH_M, _CELL_M = 38, 2
_FEWEST_SHOTS = 30


def _goal_end(panel: Any, title: str) -> None:
    draw_goal_end(panel, _DEPTH_M)
    panel.set_title(title)


def heat_maps(data: ReportData) -> Figure:
    """Squares are 2 m. A scoring rate is shown only where a square has 30 shots or more, and is
    grey where it has fewer. Penalties are left out."""
    shots = data.frame(
        "select x_m as along, y_m as across, is_goal from shot_details where not is_penalty"
    )
    along = np.arange(LENGTH_M - _DEPTH_M, LENGTH_M + 1, _CELL_M)
    across = np.arange(0, WIDTH_M + 1, _CELL_M)
    taken, scored = (
        np.histogram2d(part["along"], part["across"], (along, across))[0]
        for part in (shots, shots[shots["is_goal"]])
    )
    is_thin = taken < _FEWEST_SHOTS
    figure, axes = panels("Where shots come from, and where they go in", 3, 3.5)
    layers = (
        ("Shots", np.ma.masked_equal(taken, 0), PowerNorm(0.5, 0)),
        ("Goals", np.ma.masked_equal(scored, 0), PowerNorm(0.5, 0)),
        ("Scoring rate", np.ma.masked_array(scored / taken.clip(1), is_thin), PowerNorm(0.5, 0, 1)),
    )
    for panel, (title, values, norm) in zip(axes, layers, strict=True):
        _goal_end(panel, title)
        mesh = panel.pcolormesh(across, along, values, cmap=SCALE, norm=norm)
        bar = figure.colorbar(mesh, location="bottom", shrink=0.9, label=f"{title} in a square")
        bar.set_ticks([int(values.max() * (quarter / 4) ** 2) for quarter in range(5)])
    bar.set_ticks([0, 0.05, 0.2, 0.5, 1])
    as_percent(bar.ax.xaxis)
    thin = np.ma.masked_array(taken, ~is_thin | (taken == 0))
    axes[2].pcolormesh(across, along, 0 * thin + 0.2, cmap="Greys", vmin=0, vmax=1)
    return figure


def xg_surface(data: ReportData) -> Figure:
    """The saved model's value for an open-play shot with the stronger foot after a pass, and for
    a header from a cross, with the score level. It is blank where there are few such shots. Wide
    of the box, and beyond 40 m, it falls away from the value at that zone's edge."""
    along = np.arange(LENGTH_M - _DEPTH_M + 0.25, LENGTH_M, 0.5)
    across = np.arange(0.25, WIDTH_M, 0.5)
    xs, ys = METRES.to(UNDERSTAT, along, across)
    places = [{"x": x, "y": y} for x in xs for y in ys]
    precedents = Precedents(data.db)
    figure, axes = panels("xG over the pitch", 2, 4.6)
    kinds = {
        "Right foot, after a pass": ("right_foot", "pass"),
        "Header, from a cross": ("head", "cross"),
    }
    for panel, (title, (body_part, action)) in zip(axes, kinds.items(), strict=True):
        kind = {"situation": "open_play", "body_part": body_part, "last_action": action}
        scored = data.what_if.score([kind | {"is_assisted": True} | p for p in places], None)
        xg = scored["xg"].where(np.array(precedents.near(scored)) >= _FEWEST_SHOTS)
        _goal_end(panel, title)
        mesh = panel.pcolormesh(
            across, along, xg.to_numpy().reshape(len(along), -1), cmap=SCALE,
            norm=LogNorm(0.01, 1),
        )  # fmt: skip
    ticks = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]
    figure.colorbar(
        mesh, ax=axes, location="bottom", shrink=0.5, ticks=ticks, format="%g", label="xG"
    )
    return figure


def curves(data: ReportData) -> Figure:
    """Dots are the scoring rate of all attempts, penalties included, with 95% intervals. The
    penalty spot is the bump at 11 m and 37 degrees."""
    shots, models = data.evaluation.shots, data.evaluation.models
    figure, (by_angle, by_distance) = panels("Scoring rate by angle and by distance", 2)
    degrees, metres = np.linspace(0, 150, 200), np.linspace(0, 40, 200)
    _rates(by_angle, np.degrees(shots["angle_rad"]), shots["is_goal"], 5, degrees[-1])
    _rates(by_distance, shots["distance_m"], shots["is_goal"], 1.5, metres[-1])
    line = pd.DataFrame({"angle_rad": np.radians(degrees), "distance_m": metres})
    by_angle.plot(degrees, models["angle"].predict(line), BLUE, label="Logistic: angle")
    by_distance.plot(metres, models["distance"].predict(line), BLUE, label="Logistic: distance")
    squared = models["distance_squared"].predict(line)
    by_distance.plot(metres, squared, ORANGE, linestyle="--", label="With its square")
    by_angle.set(xlabel="Angle between the posts (degrees)", ylabel="Shots scored")
    by_distance.set(xlabel="Distance to the goal's centre (m)")
    for panel in (by_angle, by_distance):
        panel.set_ylim(0, 1)
        as_percent(panel.yaxis)
        panel.legend()
    return figure


def _rates(panel: Any, values: pd.Series, goals: pd.Series, width: float, most: float) -> None:
    bins = pd.DataFrame({"value": values, "goal": goals})[values <= most].groupby(values // width)
    rows = bins.agg(at=("value", "mean"), goals=("goal", "sum"), shots=("goal", "size"))
    rows = rows[rows["shots"] >= _FEWEST_SHOTS]
    low, high = beta.interval(0.95, rows["goals"] + 0.5, rows["shots"] - rows["goals"] + 0.5)
    panel.vlines(rows["at"], low, high, color=GREY)
    panel.plot(rows["at"], rows["goals"] / rows["shots"], "o", color=INK, ms=4, label="Real")
