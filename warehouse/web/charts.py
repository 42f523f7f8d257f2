"""The geometry of the pages' shot maps and line charts."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import accumulate
from typing import Any

import pandas as pd

from warehouse.names import in_words, race_minutes, shown_minute
from warehouse.pitch import LENGTH_M, METRES, UNDERSTAT, WIDTH_M

WIDTH, HEIGHT = 480, 230
Point = tuple[float, float]
_LABEL_HEIGHT, _HALF_A_LETTER, _HIGHEST_LABEL = 14, 3.9, -12
_LONGEST_BREAK_DAYS = 200


def shot_dots(shots: list[dict[str, Any]], half: bool) -> Iterator[tuple[Any, ...]]:
    """Each shot's classes, centre, radius, description and link, in metres. Goals go on top.

    y = 1 is the attacker's left: the top of the page for home, who attack to the right; the
    bottom for away; and the reader's left on a half pitch, where the attack goes up.
    """
    scale = (0.7 if len(shots) > 300 else 1.1) if half else 2
    shots = sorted(shots, key=lambda shot: shot["is_goal"])
    xs, ys = UNDERSTAT.to(METRES, [shot["x"] for shot in shots], [shot["y"] for shot in shots])
    for shot, x, y in zip(shots, xs.tolist(), ys.tolist(), strict=True):
        side = shot["side"]
        if half:
            across, down, side = WIDTH_M - y, min(LENGTH_M - x, LENGTH_M / 2), "home"
        elif side == "home":
            across, down = x, WIDTH_M - y
        else:
            across, down = LENGTH_M - x, y
        radius = scale * (0.35 + 1.15 * (shot["xg"] or shot["understat_xg"]) ** 0.5)
        link = f"/matches/{shot['match_id']}" if half else f"/players/{shot['player_id']}"
        yield (
            f"{side} {shot['result']}",
            round(across, 2),
            round(down, 2),
            round(radius, 2),
            _about(shot),
            link,
        )


def penalty_counts(shots: list[dict[str, Any]], half: bool) -> Iterator[tuple[float, float, str]]:
    """Penalties hide each other. Yield a place beside each spot that has several, and a count."""
    penalties = [shot for shot in shots if shot["situation"] == "penalty"]
    for (across, down), count in Counter(dot[1:3] for dot in shot_dots(penalties, half)).items():
        if count > 1:
            yield across + (1.8 if half else 3), down + 0.8, f"×{count}"


def _about(shot: dict[str, Any]) -> str:
    clubs = (shot["team"], shot["opponent"])[:: 1 if shot["side"] == "home" else -1]
    head = (
        f"{shot['player']}, {shown_minute(shot['minute'])}′: {in_words(shot['result'])}\n"
        f"{' v '.join(clubs)}, {shot['match_date']}"
    )
    if shot["is_own_goal"]:
        return head
    ours = "" if shot["xg"] is None else f"xG {shot['xg']:.2f} · "
    place = "the spot" if shot["situation"] == "penalty" else f"{shot['distance_m']:.0f} m"
    return (
        f"{head}\n{ours}Understat {shot['understat_xg']:.2f} · {place}\n"
        f"{in_words(shot['body_part'])} · {in_words(shot['situation'])} · "
        f"last action: {in_words(shot['last_action']).lower()}"
    )


@dataclass(frozen=True)
class Steps:
    """Running totals, drawn as steps. Data goes in, and SVG coordinates come out."""

    lines: dict[str, list[Point]]
    marks: list[tuple[str, Point, str]]
    """A line's name, a place on it, and what happened there."""
    x_ticks: dict[float, str]
    x_end: float
    labels: Sequence[str] = ()
    """One for each mark, to be written beside it."""
    longest_step: float = math.inf
    """A line has a gap where two points are further apart than this."""
    unit: str = ""

    @property
    def y_ticks(self) -> list[float]:
        most = max([1.0, *(y for line in self.lines.values() for _, y in line)])
        size = 10 ** math.floor(math.log10(most / 5))
        step = next(size * m for m in (1, 2, 5, 10) if most / (size * m) <= 6)
        return [round(step * n, 1) for n in range(math.ceil(most / step) + 1)]

    def x(self, value: float) -> float:
        return round(WIDTH * value / self.x_end, 1)

    def y(self, value: float, top: float) -> float:
        return round(HEIGHT * (1 - value / top), 1)

    def placed_labels(self) -> Iterator[tuple[str, float, float, str]]:
        """Yield each label with its line's name and its centre, at the nearest free height."""
        taken: list[tuple[float, float, float]] = []
        for (name, (x, y), _), text in zip(self.marks, self.labels, strict=False):
            half, at_its_mark = _HALF_A_LETTER * len(text), self.y(y, self.y_ticks[-1])
            across = min(max(self.x(x), half), WIDTH - half)
            in_the_way = [d for a, d, h in taken if abs(across - a) < half + h]
            rows = range(HEIGHT // _LABEL_HEIGHT + 2)
            above = [at_its_mark - 10 - row * _LABEL_HEIGHT for row in rows]
            below = [at_its_mark + 20 + row * _LABEL_HEIGHT for row in rows]
            heights = [height for height in above + below if _HIGHEST_LABEL <= height < HEIGHT]
            free = (h for h in heights if all(abs(h - d) >= _LABEL_HEIGHT for d in in_the_way))
            down = next(free, heights[0])
            taken.append((across, down, half))
            yield name, round(across, 1), round(down, 1), text

    def path(self, name: str) -> str:
        """Return a line's SVG path. It starts from 0, unless a point is at the left edge."""
        top, points = self.y_ticks[-1], self.lines[name]
        starts_at_the_edge = bool(points) and points[0][0] == 0
        parts = [f"M0 {self.y(points[0][1], top) if starts_at_the_edge else HEIGHT}"]
        last_x = 0.0
        for x, y in points:
            if x - last_x > self.longest_step:
                parts.append(f"M{self.x(x)} {self.y(y, top)}")
            else:
                parts.append(f"H{self.x(x)}V{self.y(y, top)}")
            last_x = x
        return f"{''.join(parts)}H{WIDTH}"


def running_xg(shots: list[dict[str, Any]]) -> Steps:
    minutes = race_minutes([shot["minute"] for shot in shots])
    lines: dict[str, list[Point]] = {"home": [], "away": []}
    marks, labels = [], []
    for minute, shot in zip(minutes, shots, strict=True):
        side = shot["side"]
        lines[side].append((minute, shot[f"{side}_running_xg"]))
        if shot["is_goal"]:
            text = f"{shot['player']}, minute {shown_minute(shot['minute'])}"
            label = shot["player"].split()[-1]
            if shot["is_own_goal"]:
                text, label = f"{text} (own goal)", f"{label} (og)"
            marks.append((side, lines[side][-1], text))
            labels.append(label)
    ticks = {float(minute): f"{minute}′" for minute in range(0, 91, 15)}
    return Steps(lines, marks, ticks, max([90, *minutes]) + 2, labels)


def goals_and_xg(matches: list[dict[str, Any]]) -> Steps:
    """Both lines cover the same matches: those with xG, if there are any."""
    scored = [match for match in matches if match["goals_over_xg"] is not None]
    first = (matches := scored or matches)[0]["match_date"]
    days = [(match["match_date"] - first).days + 1 for match in matches]
    gains = {"goals": [match["goals"] for match in matches]}
    if scored:
        gains = {
            "xg": [match["xg"] for match in scored],
            "goals": [match["xg"] + match["goals_over_xg"] for match in scored],
        }
    lines = {name: list(zip(days, accumulate(gains[name]), strict=True)) for name in gains}
    return _over_days(lines, first, days[-1])


def ratings(rows: list[dict[str, Any]]) -> Steps:
    days = [(row["rated_on"] - rows[0]["rated_on"]).days for row in rows]
    columns = {"home": "xg_for", "away": "xg_against"}
    lines = {
        name: [(d, row[c]) for d, row in zip(days, rows, strict=True)]
        for name, c in columns.items()
    }
    chart = _over_days(lines, rows[0]["rated_on"], days[-1] + 1)
    return replace(chart, longest_step=_LONGEST_BREAK_DAYS)


def race(weeks: pd.DataFrame, column: str, teams: list[str]) -> Steps:
    """Chart some clubs' chances in one column of the rows of `race`, in percent."""
    first = weeks["as_of"].min()
    lines = {}
    for number, team in enumerate(teams):
        own = weeks[weeks["team"] == team]
        days = [(day - first).days for day in own["as_of"]]
        lines[f"series-{number}"] = list(zip(days, 100 * own[column], strict=True))
    return replace(_over_days(lines, first, (weeks["as_of"].max() - first).days + 7), unit="%")


def _over_days(lines: dict[str, Any], first: date, days: int) -> Steps:
    end = days * 1.02
    dates = {end * share: first + timedelta(end * share) for share in (0.06, 0.35, 0.64, 0.93)}
    form = "%b %Y" if end > 150 else "%d %b"
    return Steps(lines, [], {day: f"{when:{form}}" for day, when in dates.items()}, end)
