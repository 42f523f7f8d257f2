"""The league that clubs belong to, and the season that dates fall in."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime

from etl.understat.clubs import club_named

_FIRST_DAYS = {2020: date(2020, 8, 5)}
"""The first day of each season that did not start on 1 July. 2019/20 ran into August."""


def leagues_of(clubs: Iterable[str]) -> Counter[str]:
    """Count how many of these names are known clubs of each league."""
    return Counter(club.league for club in map(club_named, clubs) if club)


def league_of(clubs: Iterable[str]) -> str | None:
    """Return these clubs' league. None if no club is known, or they are of several leagues."""
    return only_one(set(leagues_of(clubs)))


def season_of(when: datetime) -> int:
    first_day = _FIRST_DAYS.get(when.year, date(when.year, 7, 1))
    return when.year if when.date() >= first_day else when.year - 1


def season_of_all(times: Sequence[datetime]) -> int:
    """Return the season of the middle date, so that a few late or wrong ones do not count."""
    return season_of(sorted(times)[len(times) // 2])


def spread_leagues(clubs: Sequence[tuple[str, ...]], leagues: list[str | None]) -> list[str | None]:
    """Fill in the unknown leagues of some matches, given each match's clubs.

    Clubs that meet share a league, so one placed match places all that its clubs link it to.
    """
    groups = _linked_clubs(clubs)
    leagues_of_group = defaultdict(set)
    for group, league in zip(groups, leagues, strict=True):
        if group and league:
            leagues_of_group[group].add(league)
    return [
        league or only_one(leagues_of_group[group])
        for group, league in zip(groups, leagues, strict=True)
    ]


def _linked_clubs(matches: Sequence[tuple[str, ...]]) -> list[frozenset[str]]:
    """Return, for each match, all the clubs that a chain of meetings links to its own."""
    group_of: dict[str, frozenset[str]] = {}
    for clubs in matches:
        if clubs and not group_of.get(clubs[0], frozenset()).issuperset(clubs):
            joined = frozenset().union(*(group_of.get(club, {club}) for club in clubs))
            group_of |= dict.fromkeys(joined, joined)
    return [group_of[clubs[0]] if clubs else frozenset() for clubs in matches]


def only_one(leagues: set[str]) -> str | None:
    """Return the league if the set has exactly one."""
    return next(iter(leagues)) if len(leagues) == 1 else None
