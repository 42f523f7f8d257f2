"""A match on one sheet: its shot map, xG race and grid of scores."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from warehouse.charts import pitches
from warehouse.charts.style import BLUE, INK, ORANGE, framed, styled
from warehouse.connection import HomePath, records
from warehouse.current import connect_current
from warehouse.errors import WarehouseError
from warehouse.home import add_home_option
from warehouse.names import league_name, percentages, race_minutes, season_name, shown_minute
from warehouse.pitch import LENGTH_M, METRES, UNDERSTAT, WIDTH_M

_COLOURS = {"home": BLUE, "away": ORANGE}
_MOST_GOALS = 5


def plot_match(match_id: int, *, home: HomePath = None) -> Figure:
    """A played match's shot map, xG race with the scorers named, and chance of each score."""
    own = f"where match_id = {int(match_id)}"
    with connect_current(home) as db:
        if not (found := records(db, f"from expected_scorelines {own}")):
            message = (
                f"Match {match_id} has no shots with xG. `shotbase scorelines` lists those that do."
            )
            raise WarehouseError(add_home_option(message, home))
        shots = db.execute(
            f"from running_xg join shots as s using (shot_id, match_id) {own} order by shot_id"
        ).df()
        cells = db.execute(
            f"select home_goals, away_goals, prob from scoreline_probabilities {own}"
        ).fetchall()
    match = found[0]
    chances = percentages(*(match[f"{name}_prob"] for name in ("home_win", "draw", "away_win")))
    subtitle = (
        f"{league_name(match['league'])} {season_name(match['season'])}, "
        f"{match['match_date'].day} {match['match_date']:%B %Y}. "
        f"xG {match['home_xg']:.2f}–{match['away_xg']:.2f}. "
        "On these shots: home win {}%, draw {}%, away win {}%.".format(*chances)
    ) + " The shots are not the whole match." * (
        match["data_status"] not in ("complete", "doubled")
    )
    with styled():
        title = "{home_team} {home_goals}–{away_goals} {away_team}".format_map(match)
        figure, body = framed(title, subtitle, (11, 8.2), home)
        top, bottom = body.subfigures(2, 1, height_ratios=(1.25, 1))
        pitch, grid = top.subplots(1, 2, width_ratios=(1.85, 1))
        _shot_map(pitch, shots[~shots["is_own_goal"]])
        _grid(grid, cells, match)
        _race(bottom.subplots(), shots, match)
    return figure


def _shot_map(panel: Any, shots: pd.DataFrame) -> None:
    pitches.draw_pitch(panel)
    for side, own in shots.groupby("side"):
        x, y = UNDERSTAT.to(METRES, own["x"], own["y"])
        if side == "away":
            x, y = LENGTH_M - x, WIDTH_M - y
        pitches.draw_shots(panel, x, y, own, _COLOURS[side], 1)
    pitches.shot_legend(panel, 1)
    panel.set_title("Shots, with the home side attacking to the right")


def _race(panel: Any, shots: pd.DataFrame, match: dict[str, Any]) -> None:
    minutes = race_minutes(shots["minute"].tolist())
    end, top = max([90, *minutes]) + 1, max(match["home_xg"], match["away_xg"], 1)
    for side, colour in _COLOURS.items():
        totals = [0, *shots[f"{side}_running_xg"]]
        name = f"{match[f'{side}_team']}, {totals[-1]:.2f}"
        panel.step(
            [0, *minutes, end],
            [*totals, totals[-1]],
            where="post",
            color=colour,
            lw=2,
            label=" " + name,
        )
    goals = [
        (m, shot)
        for m, shot in zip(minutes, shots.to_dict("records"), strict=True)
        if shot["is_goal"]
    ]
    # The dots are in the labels' way too.
    taken = [(m - 1.0, m + 1.0, round(g[f"{g['side']}_running_xg"] / top * 10)) for m, g in goals]
    for minute, goal in goals:
        xg, colour = goal[f"{goal['side']}_running_xg"], _COLOURS[goal["side"]]
        text = (
            f"{goal['player']} {shown_minute(goal['minute'])}′"
            + " (own goal)" * goal["is_own_goal"]
        )
        # Each label goes above its goal, and higher while another is in its way.
        width = 0.72 * len(text)
        left, row = min(max(minute - width / 2, 0.5), end - width), int(xg / top * 10 + 1.9)
        while any(
            row == other and left < stop and start < left + width for start, stop, other in taken
        ):
            row += 1
        taken.append((left, left + width, row))
        panel.plot([minute, minute], [xg, row * top / 10], color=colour, lw=0.6)
        panel.plot(minute, xg, "o", color=colour, mec="white", ms=9, clip_on=False, zorder=5)
        back = {"facecolor": "white", "edgecolor": "none", "pad": 0.5, "alpha": 0.85}
        panel.text(
            left + width / 2,
            row * top / 10,
            text,
            color=colour,
            size=9,
            ha="center",
            va="center",
            bbox=back,
        )
    highest = max([10, *(row for *_, row in taken)]) + 1
    panel.set(
        xlim=(0, end),
        ylim=(0, highest * top / 10),
        xticks=range(0, 91, 15),
        xlabel="Minute",
        ylabel="xG so far",
    )
    panel.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)


def _grid(panel: Any, cells: list[tuple[Any, ...]], match: dict[str, Any]) -> None:
    grid = np.zeros((_MOST_GOALS + 1, _MOST_GOALS + 1))
    for home, away, prob in cells:
        grid[min(home, _MOST_GOALS), min(away, _MOST_GOALS)] += prob
    panel.imshow(grid, cmap="Greys", vmin=0, vmax=grid.max() * 1.5)
    for (home, away), prob in np.ndenumerate(grid):
        colour = "white" if prob > 0.8 * grid.max() else INK
        panel.text(away, home, f"{100 * prob:.1f}", ha="center", va="center", size=9, color=colour)
    real = [min(match[f"{side}_goals"], _MOST_GOALS) - 0.5 for side in ("away", "home")]
    panel.add_patch(
        Rectangle((real[0], real[1]), 1, 1, fill=False, edgecolor=INK, lw=2, clip_on=False)
    )
    goals = [*map(str, range(_MOST_GOALS)), f"{_MOST_GOALS}+"]
    for axis, side in ((panel.yaxis, "home"), (panel.xaxis, "away")):
        axis.set_ticks(range(len(goals)), goals)
        axis.set_label_text(f"{side.capitalize()} goals", color=_COLOURS[side])
    panel.grid(False)
    panel.spines[:].set_visible(False)
    panel.set_title("Chance of each score, %")
