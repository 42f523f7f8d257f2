"""The clubs that Shotbase ships with: Understat's id and name, the league, and other names."""

import csv
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Club:
    team_id: int
    """Understat's. It is negative for a promoted club that Understat has not yet given one."""
    league: str
    name: str
    other_names: tuple[str, ...]


@cache
def shipped_clubs() -> list[Club]:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as lines:
        return [
            Club(
                int(row["team_id"]),
                row["league"],
                row["name"],
                tuple(filter(None, row["other_names"].split("|"))),
            )
            for row in csv.DictReader(lines)
        ]


def name_key(name: str) -> str:
    """Return a name without its case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name.casefold()))


@cache
def _clubs_by_name() -> dict[str, Club]:
    sharing_a_name = defaultdict(set)
    for club in shipped_clubs():
        for name in club.other_names:
            sharing_a_name[name_key(name)].add(club)
    by_other_name = {key: clubs.pop() for key, clubs in sharing_a_name.items() if len(clubs) == 1}
    return by_other_name | {name_key(club.name): club for club in shipped_clubs()}


@cache
def club_named(name: str) -> Club | None:
    """Return the club that Understat calls by this name, or else the only one that others do."""
    return _clubs_by_name().get(name_key(name))
