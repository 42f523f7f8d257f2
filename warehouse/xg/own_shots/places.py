"""Where a user's shots were taken: their scale, and the signs that they face the wrong way."""

import re

import numpy as np
import pandas as pd

from warehouse.connection import Connection
from warehouse.errors import WarehouseError
from warehouse.model import Floats, Mask
from warehouse.pitch import FRAMES, LENGTH_M, METRES, UNDERSTAT, WIDTH_M
from warehouse.xg.own_shots.table import ShotTable
from warehouse.xg.own_shots.vocabulary import fold

_OTHER_SCALE_NAMES = {
    "fractions": "understat",
    "100": "opta",
    "120x80": "statsbomb",
    "meters": "metres",
}
_JUST_OVER = 0.01
"""The share of the pitch by which a shot may be over a line. It is then taken to be on it."""
_IN_RANGE_M = 35
"""All but about one real attempt in a hundred are this near the goal."""
_FEWEST_MISPLACED = 3
_MAX_SHARE_AT_THE_OTHER_END = 0.02
"""The share of shots that may be near the wrong goal, since own goals may not be marked."""
_MAX_SWAPPED_SHARE = 0.6
"""The share of shots that may look swapped. A grid of places over the pitch has less."""
_FEWEST_TO_JUDGE_THE_SCALE = 10
_NEAR_GOAL = 0.88
"""Of that many real shots, some are beyond this share of the pitch's length."""
_MIN_X_SPREAD = 0.15
"""Real shots are spread along more of the pitch than this. Made-up ones may not be."""
_FEWEST_TO_JUDGE_PENALTIES, _PENALTY_SLACK_M = 6, 3


def scale_named(scale: str | int) -> str:
    name = fold(scale).removeprefix("0to")
    name = _OTHER_SCALE_NAMES.get(name, name)
    if name not in FRAMES:
        raise WarehouseError(f"The scale is one of {', '.join(FRAMES)}, not {scale!r}.")
    return name


def read_places(
    db: Connection, table: ShotTable, scale: str, is_attempt: Mask
) -> tuple[Floats, Floats]:
    """Return x and y in the warehouse's frame. Refuse shots that are not where shots can be."""
    frame = FRAMES[scale]
    advice = _advice(scale)
    x_column, y_column = _columns(table)
    x = _coordinate(table, x_column, frame.length, advice)
    y = _coordinate(table, y_column, frame.width, advice)
    if frame is not UNDERSTAT and len(x) and (x <= 1).all():
        raise WarehouseError(f"Every x is from 0 to 1. {advice}.")
    # The rounding keeps a shot on the centre line from being a hair to one side of it.
    our_x, our_y = np.round(frame.to(UNDERSTAT, x, y), 12)
    fault, is_misplaced = find_misplaced(scale, x[is_attempt], y[is_attempt])
    if fault and not _all_in_warehouse(
        db, our_x[is_attempt][is_misplaced], our_y[is_attempt][is_misplaced]
    ):
        raise WarehouseError(fault)
    could_be_smaller_scale = frame.length > 100 and len(x) >= _FEWEST_TO_JUDGE_THE_SCALE
    if (
        could_be_smaller_scale
        and x.max() < _NEAR_GOAL * frame.length
        and np.ptp(our_x) > _MIN_X_SPREAD
    ):
        raise WarehouseError(f"No shot is near the goal at the high end of x. {advice}.")
    table.note_assumed("on_the_line", (x < 0) | (x > frame.length) | (y < 0) | (y > frame.width))
    return our_x, our_y


def _advice(scale: str) -> str:
    return f"Is the scale {scale}? It can be {', '.join(FRAMES)}"


def refuse_stray_penalties(
    table: ShotTable, scale: str, x: Floats, y: Floats, is_penalty: Mask
) -> None:
    """Refuse a table none of whose penalties is near the spot, which shows a wrong scale."""
    if scale == "understat" or len(x) < _FEWEST_TO_JUDGE_PENALTIES or not is_penalty.any():
        return
    x_m, y_m = UNDERSTAT.to(METRES, x[is_penalty], y[is_penalty])
    from_the_spot = np.hypot(x_m - METRES.spot_x, y_m - WIDTH_M / 2)
    if from_the_spot.min() > _PENALTY_SLACK_M:
        raise WarehouseError(
            f"{table.row_name(int(is_penalty.argmax()))} is a penalty, but "
            f"{from_the_spot[0]:.0f} m from the spot. {_advice(scale)}."
        )


def _columns(table: ShotTable) -> tuple[pd.Series, pd.Series]:
    x, y = table.column("x"), table.column("y")
    if x is not None and y is not None:
        return x, y
    location = table.column("location")  # as in [102.5, 38.0]
    if location is None:
        raise WarehouseError(f"The shots need a column {'x' if x is None else 'y'}.")
    numbers = location.map(lambda cell: re.findall(r"(?<![\w.])-?\d+\.?\d*", str(cell)))
    is_a_place = numbers.str.len().isin((2, 3)).to_numpy()
    if not is_a_place.all():
        raise table.refusal(int(is_a_place.argmin()), location, "is not a place such as [102, 38]")
    return numbers.str[0], numbers.str[1]


def _coordinate(table: ShotTable, column: pd.Series, size: float, advice: str) -> Floats:
    margin = _JUST_OVER * size
    numbers = table.numbers(column, -margin, size + margin, f"is not from 0 to {size}. {advice}")
    if np.isnan(numbers).any():
        raise table.refusal(int(np.isnan(numbers).argmax()), column, "is not a number")
    return numbers


def find_misplaced(scale: str, x: Floats, y: Floats) -> tuple[str | None, Mask]:
    """Say what is wrong if these attempts face the wrong way, and mark those that show it."""
    is_in_range, is_at_other_end = _in_range_of_each_goal(scale, x, y)
    looks_swapped = np.logical_or(*_in_range_of_each_goal(scale, y, x)) & ~is_in_range
    swapped = looks_swapped.sum()
    if swapped >= _FEWEST_MISPLACED and swapped > _MAX_SWAPPED_SHARE * len(x):
        return (
            f"x and y look swapped: {swapped:,} of the {len(x):,} shots are by a touchline in "
            "midfield. x has to run along the pitch, with the goal at its high end."
        ), looks_swapped
    # Long shots, and a grid of places, have more in midfield than near the other goal.
    count, in_midfield = is_at_other_end.sum(), (~is_in_range & ~is_at_other_end).sum()
    if count < max(_FEWEST_MISPLACED, _MAX_SHARE_AT_THE_OTHER_END * len(x), 2 * in_midfield):
        return None, is_at_other_end
    frame = FRAMES[scale]
    turn = f"{frame.length} - x and {frame.width} - y"
    if not is_in_range.any():
        return (
            f"The goal is at the other end: {count:,} of the {len(x):,} shots are near x = 0. It "
            f"has to be at the high end of x. To turn the pitch round, take {turn}."
        ), is_at_other_end
    return (
        f"The shots are at both ends: {count:,} of the {len(x):,} are near x = 0. The goal has to "
        f"be at the high end of x, so take {turn} for those. If they are own goals, mark them in a "
        "column own_goal."
    ), is_at_other_end


def _in_range_of_each_goal(scale: str, x: Floats, y: Floats) -> tuple[Mask, Mask]:
    """Mark the places near the goal at the high end of x, and those near the one at the low end."""
    x_m, y_m = FRAMES[scale].to(METRES, x, y)
    across = y_m - WIDTH_M / 2
    return np.hypot(LENGTH_M - x_m, across) <= _IN_RANGE_M, np.hypot(x_m, across) <= _IN_RANGE_M


def _all_in_warehouse(db: Connection, x: Floats, y: Floats) -> bool:
    """Whether the warehouse has a shot from each place. Its own longest shots can be scored."""
    db.register("places", pd.DataFrame({"x": x, "y": y}))
    others = db.execute("""
        select round(x, 6), round(y, 6) from places
        except select round(x, 6), round(y, 6) from shots
        limit 1
    """).fetchall()
    return not others
