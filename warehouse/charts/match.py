"""A match on one sheet: its shot map, xG race and grid of scores."""

from bisect import bisect_right
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from warehouse import lookup
from warehouse.charts import pitches
from warehouse.charts.match_data import MatchData, find_match, read_match
from warehouse.charts.style import BLUE, INK, ORANGE, framed, styled
from warehouse.connection import HomePath
from warehouse.current import connect_current
from warehouse.errors import WarehouseError
from warehouse.home import add_home_option
from warehouse.model import Floats
from warehouse.names import (
    counted,
    everyday_name,
    league_name,
    percentages,
    race_minutes,
    season_name,
    shown_minute,
)
from warehouse.pitch import LENGTH_M, WIDTH_M
from warehouse.xg_sources import xg_source

_COLOURS = {"home": BLUE, "away": ORANGE}
_RED = "#d7191c"
_MOST_GOALS = 5


def plot_match(
    match_id: int | str,
    away_team: str | int | None = None,
    season: int | str | None = None,
    *,
    xg: str = "shotbase",
    home: HomePath = None,
) -> Figure:
    """Draw a played match's shot map, xG race with the scorers named, and chance of each score.

    In place of the id it takes two clubs and a season: `plot_match("Arsenal", "Chelsea", 2015)`.
    """
    source = xg_source(xg)
    with connect_current(home) as db:
        if away_team is not None:
            year = lookup.start_year(db, season) if season else None
            match_id = find_match(db, match_id, away_team, year)
        elif season or not str(match_id).removeprefix("-").isdecimal():
            raise WarehouseError("Give a match's id alone, or its two clubs and the season.")
        data = read_match(db, int(match_id), source)
    if data is None:
        message = (
            f"Match {match_id} has no shots with xG. `shotbase scorelines` lists those that do."
        )
        raise WarehouseError(add_home_option(message, home))
    match = data.match | {f"{s}_team": everyday_name(data.match[f"{s}_team"]) for s in _COLOURS}
    with styled():
        title = "{home_team} {home_goals}–{away_goals} {away_team}".format_map(match)
        figure, body = framed(title, _subtitle(data), (11, 8.2), home, source.credit)
        top, bottom = body.subfigures(2, 1, height_ratios=(1.25, 1))
        pitch, grid = top.subplots(1, 2, width_ratios=(1.85, 1))
        _shot_map(pitch, data.attempts)
        _grid(grid, data.grid, match)
        _race(bottom.subplots(), data, match)
    return figure


def _subtitle(data: MatchData) -> str:
    match = data.match
    chances = percentages(*(match[f"{name}_prob"] for name in ("home_win", "draw", "away_win")))
    sentences = [
        f"{league_name(match['league'])} {season_name(match['season'])}, "
        f"{match['match_date'].day} {match['match_date']:%B %Y}.",
        f"xG {match['home_xg']:.2f}–{match['away_xg']:.2f}.",
        "On these shots: home win {}, draw {}, away win {}.".format(*chances),
    ]
    if own_goals := int(data.running_xg["is_own_goal"].sum()):
        sentences.append(f"{counted(own_goals, 'own goal')} left off the pitch.")
    if untimed := [card["player"] for card in data.red_cards if card["minute"] is None]:
        sentences.append(f"Sent off, at a minute that is not known: {', '.join(untimed)}.")
    if match["data_status"] not in ("complete", "doubled"):
        sentences.append(f"The data has a fault: {match['data_note'] or match['data_status']}.")
    return " ".join(sentences)


def _shot_map(panel: Any, shots: pd.DataFrame) -> None:
    pitches.draw_pitch(panel)
    for side, own in shots.groupby("side"):
        x, y = own["x_m"], own["y_m"]
        if side == "away":
            x, y = LENGTH_M - x, WIDTH_M - y
        pitches.draw_shots(panel, x, y, own, _COLOURS[side], 1)
    pitches.shot_legend(panel, 1)
    panel.set_title("Shots, with the home side attacking to the right")


class _Event(NamedTuple):
    """A goal or a red card, at its place on a side's line."""

    minute: int
    xg: float
    side: str
    text: str
    is_red_card: bool = False


def _events(data: MatchData, minutes: list[int]) -> list[_Event]:
    shots, events = data.running_xg.to_dict("records"), []
    for minute, shot in zip(minutes, shots, strict=True):
        if shot["is_goal"]:
            text = f"{shot['player']} {shown_minute(shot['minute'])}′"
            if shot["is_own_goal"] or shot["is_penalty"]:
                text += " (own goal)" if shot["is_own_goal"] else " (penalty)"
            events.append(_Event(minute, shot[f"{shot['side']}_running_xg"], shot["side"], text))
    for card in data.red_cards:
        if (minute := card["minute"]) is not None:
            earlier = shots[: bisect_right(minutes, minute)]
            xg = earlier[-1][f"{card['side']}_running_xg"] if earlier else 0
            text = f"{card['player']} sent off, {minute}′"
            events.append(_Event(minute, xg, card["side"], text, is_red_card=True))
    return events


def _race(panel: Any, data: MatchData, match: dict[str, Any]) -> None:
    shots = data.running_xg
    minutes = race_minutes(shots["minute"].tolist())
    end, top = (
        max([90, *minutes]) + 1,
        max(shots["home_running_xg"].max(), shots["away_running_xg"].max(), 1),
    )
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
    events = _events(data, minutes)
    # The dots are in the labels' way too.
    taken = [(each.minute - 1.0, each.minute + 1.0, round(each.xg / top * 10)) for each in events]
    for minute, xg, side, text, is_red_card in events:
        colour = _COLOURS[side]
        # Each label goes above its goal, and higher while another is in its way.
        width = 0.72 * len(text)
        left, row = min(max(minute - width / 2, 0.5), end - width), int(xg / top * 10 + 1.9)
        while any(
            row == other and left < stop and start < left + width for start, stop, other in taken
        ):
            row += 1
        taken.append((left, left + width, row))
        panel.plot([minute, minute], [xg, row * top / 10], color=colour, lw=0.6)
        marker, face = ("s", _RED) if is_red_card else ("o", colour)
        panel.plot(minute, xg, marker, color=face, mec="white", ms=9, clip_on=False, zorder=5)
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


def _grid(panel: Any, chances: Floats, match: dict[str, Any]) -> None:
    grid = np.zeros((_MOST_GOALS + 1, _MOST_GOALS + 1))
    for (home, away), prob in np.ndenumerate(chances):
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
