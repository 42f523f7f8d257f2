"""The rules of each real league. A row of leagues.csv holds from its season until the next row."""

import csv
from collections.abc import Collection
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter
from pydantic.dataclasses import dataclass

from etl.understat.clubs import club_named
from etl.understat.fixtures import Fixture


@dataclass(frozen=True)
class LeagueRules:
    league: str
    from_season: int
    clubs: int
    stopped_after: int | None
    """The matches that were played, in a season that was never completed."""
    relegated: int
    """The places that go down with no play-off."""
    play_off_places: int
    """The places above those, which play off against clubs of the division below."""
    ranked_by: str
    """Criteria in order, with spaces between. sql/core/tie_breaks.sql lists them."""


@cache
def shipped_rules() -> list[LeagueRules]:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as lines:
        rows = [{key: text or None for key, text in row.items()} for row in csv.DictReader(lines)]
    return TypeAdapter(list[LeagueRules]).validate_python(rows)


def _rules(league: str, season: int, clubs: Collection[str]) -> LeagueRules | None:
    """Return the season's rules, if a known club shows that this is the real league."""
    in_force = [r for r in shipped_rules() if r.league == league and r.from_season <= season]
    return in_force[-1] if in_force and any(map(club_named, clubs)) else None


def clubs_in_season(league: str, season: int, clubs: Collection[str]) -> int | None:
    """Return how many clubs a season has, given some of their names. None if that is unknown."""
    rules = _rules(league, season, clubs)
    return rules.clubs if rules else None


def matches_in_season(league: str, season: int, clubs: Collection[str]) -> int:
    """Return how many matches a whole season has, given some of its clubs' names."""
    rules = _rules(league, season, clubs)
    if rules is None:
        return len(clubs) * (len(clubs) - 1)
    return rules.stopped_after or rules.clubs * (rules.clubs - 1)


def has_every_fixture(fixtures: list[Fixture]) -> bool:
    """Whether these fixtures, all of one league-season, are as many as a whole season has."""
    if not fixtures:
        return False
    clubs = {club for fixture in fixtures for club in fixture.clubs}
    return len(fixtures) >= matches_in_season(fixtures[0].league, fixtures[0].season, clubs)
