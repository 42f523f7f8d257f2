"""The league that clubs belong to, and the season that dates fall in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime

from etl.understat.clubs import club_named

_FIRST_DAYS = {2020: date(2020, 8, 5)}
"""Of a season, where it is not 1 July. 2019/20 ran into August."""


def leagues_of(clubs: Iterable[str]) -> Counter[str]:
    """How many of these names are of each league's shipped clubs."""
    return Counter(club.league for club in map(club_named, clubs) if club)


def league_of(clubs: Iterable[str]) -> str | None:
    """None if no club is known, or if they are of several leagues."""
    leagues = leagues_of(clubs)
    return next(iter(leagues)) if len(leagues) == 1 else None


def season_of(when: datetime) -> int:
    return when.year - (when.date() < _FIRST_DAYS.get(when.year, date(when.year, 7, 1)))


def season_of_all(times: Sequence[datetime]) -> int:
    """That of the middle date, so that a few late or wrong ones do not count."""
    return season_of(sorted(times)[len(times) // 2])
