"""What a club plays for, as final positions, and whether each is still open."""

from collections.abc import Mapping
from typing import Any

from warehouse.connection import Connection, literal
from warehouse.names import percent

Targets = dict[str, range]
"""The positions that give the title, the top four, the play-off and relegation, by column name."""


def targets_of(db: Connection, league: str, season: int) -> Targets:
    ((clubs, relegated, play_off_places),) = db.execute(f"""
        select clubs, relegated, play_off_places
        from main.seasons join internal.tie_breaks using (league, season)
        where league = {literal(league)} and season = {int(season)}
    """).fetchall()
    first_down = clubs - relegated + 1
    return {
        "title_prob": range(1, 2),
        "top_four_prob": range(1, 5),
        "play_off_prob": range(first_down - play_off_places, first_down),
        "relegation_prob": range(first_down, clubs + 1),
    }


def is_settled(row: Mapping[str, Any], positions: range) -> bool:
    """Whether the club is sure to finish in these positions, or sure not to, by arithmetic."""
    if row["best_position"] is None:  # the forecast was frozen before those were stored
        return False
    possible = range(row["best_position"], row["worst_position"] + 1)
    return len({position in positions for position in possible}) == 1


def printed_chances(row: Mapping[str, Any], targets: Targets) -> dict[str, str]:
    """Return a row's chance of each target that its league has, as it is to be printed."""
    return {
        name: percent(row[name], is_settled(row, positions))
        for name, positions in targets.items()
        if positions
    }
