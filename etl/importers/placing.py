"""Working out the league of each match and list in a file, and checking the options against it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from etl.archive.status import Choice
from etl.importers.found import FoundList, FoundMatch, RefusedError
from etl.understat.fixtures import Fixture
from etl.understat.payloads import SIDES, clean_name
from etl.understat.placement import league_of, leagues_of, season_of_all
from etl.understat.scope import LEAGUE_BY_ID, label, league_slug

_LEAGUE = r"(?<![a-z])(epl|la[ _-]?liga|bundesliga|serie[ _-]?a|ligue[ _-]?1|rfpl)(?![a-z])"


class UnplacedError(RefusedError):
    """Another file of the same import may yet supply what is missing."""


def league_in_name(path: Path) -> str | None:
    name = path.name.lower()
    if found := re.search(r"league_(\d+)_season_\d{4}", name):
        return LEAGUE_BY_ID.get(int(found[1]))
    return _only({league_slug(text) for text in re.findall(_LEAGUE, name)})


@dataclass(frozen=True)
class _Item:
    """A match or a list."""

    match_ids: list[int]
    clubs: tuple[str, ...]
    stated: str | None
    """The league that its file gives."""


class Placer:
    """Knows the leagues of the matches and clubs that are held, and of those imported so far."""

    def __init__(
        self,
        held: Iterable[Choice],
        listed: dict[int, Fixture],
        league: str | None,
        season: int | None,
    ) -> None:
        self.listed = listed
        self._league, self._season = league, season
        self._of_match: dict[int, str] = {}
        self._of_club: dict[str, set[str]] = defaultdict(set)
        self.learn(choice.fixture for choice in held)

    def learn(self, fixtures: Iterable[Fixture], *, are_listed: bool = False) -> None:
        for fixture in fixtures:
            self._of_match[fixture.match_id] = fixture.league
            for club in fixture.clubs:
                self._of_club[club].add(fixture.league)
            if are_listed:
                self.listed.setdefault(fixture.match_id, fixture)

    def place_list(self, found: FoundList, named: str | None) -> tuple[str, int]:
        entries = found.parsed["dates"]
        clubs = tuple(clean_name(entry[side]["title"]) for entry in entries for side in SIDES)
        (league,) = self._place([_Item([e["id"] for e in entries], clubs, found.league)], named)
        season = season_of_all([entry["datetime"] for entry in entries])
        if self._season not in (None, season) and not found.season:
            raise RefusedError(
                f"--season says {self._season}, but {clubs[0]} v {clubs[1]} is dated "
                f"{entries[0]['datetime']:%Y-%m-%d}, in {label(league, season)}. "
                "Leave the option out"
            )
        return league, season

    def place_results(self, league: str | None, clubs: set[str], named: str | None) -> str:
        """`league` is what the file, or the shipped clubs, give."""
        held_in = _only(set().union(*(self._of_club[club] for club in clubs)))
        if not (placed := league or self._league or held_in or named):
            raise UnplacedError(
                f"Shotbase does not know {min(clubs)!r} or the clubs that it meets, so nothing "
                "shows their league. Pass --league"
            )
        if self._league not in (None, placed):
            raise RefusedError(
                f"--league says {self._league}, but {min(clubs)!r} is in {placed}. "
                "Leave the option out"
            )
        return placed

    def place_matches(self, matches: list[FoundMatch], named: str | None) -> list[str]:
        items = [
            _Item([m.match_id], m.implied.clubs if m.implied else (), m.league) for m in matches
        ]
        return self._place(items, named)

    def _place(self, items: list[_Item], named: str | None) -> list[str]:
        groups = _groups([item.clubs for item in items])
        proved = _spread(groups, [*map(self._proved, items)])
        if self._league and all(proved) and not any(item.stated for item in items):
            for item, league in zip(items, proved, strict=True):
                if league != self._league:
                    raise self._contradiction(item, str(league))
        placed = _spread(
            groups,
            [
                league or item.stated or self._league or self._held_as(item) or named
                for item, league in zip(items, proved, strict=True)
            ],
        )
        by_club = [_only(set().union(*(self._of_club[c] for c in item.clubs))) for item in items]
        placed = [one or other for one, other in zip(placed, _spread(groups, by_club), strict=True)]
        if None in placed:
            raise UnplacedError(
                f"Shotbase does not know the clubs of {_named(items[placed.index(None)])}, so "
                "nothing shows their league. Pass --league"
            )
        return list(map(str, placed))

    def _proved(self, item: _Item) -> str | None:
        """The league that the shipped clubs give, or else a held list."""
        if len(leagues := leagues_of(item.clubs)) > 1:
            raise RefusedError(f"{_named(item)}: its clubs are of {' and '.join(leagues)}")
        listed = {self.listed[i].league for i in item.match_ids if i in self.listed}
        return _only(set(leagues)) or _only(listed)

    def _held_as(self, item: _Item) -> str | None:
        return _only({self._of_match[i] for i in item.match_ids if i in self._of_match})

    def _contradiction(self, item: _Item, league: str) -> RefusedError:
        fact = f"--league says {self._league}, but {_named(item)} is in {league}"
        if league_of(item.clubs) or item.match_ids[0] not in self.listed:
            return RefusedError(f"{fact}. Leave the option out")
        return RefusedError(
            f"{fact}, by a fixture list that is held. If that was imported wrongly, withdraw it "
            "with `shotbase imports --remove ID`"
        )


def _named(item: _Item) -> str:
    return f"match {item.match_ids[0]} ({' v '.join(item.clubs[:2])})"


def _groups(items: Sequence[tuple[str, ...]]) -> list[int]:
    """A number for each item's clubs. Items share one if their clubs are linked by having met."""
    linked: dict[str, set[str]] = {}
    for clubs in items:
        if not all(club in linked.get(clubs[0], ()) for club in clubs):
            joined = set().union(*(linked.get(club, {club}) for club in clubs))
            linked |= dict.fromkeys(joined, joined)
    return [id(linked[clubs[0]]) if clubs else -place for place, clubs in enumerate(items)]


def spread_leagues(clubs: Sequence[tuple[str, ...]], leagues: list[str | None]) -> list[str | None]:
    return _spread(_groups(clubs), leagues)


def _spread(groups: list[int], leagues: list[str | None]) -> list[str | None]:
    """Fill in unknown leagues from linked matches.

    Clubs that meet share a league, so one placed match places all that it is linked to.
    """
    known = defaultdict(set)
    for group, league in zip(groups, leagues, strict=True):
        if league:
            known[group].add(league)
    return [league or _only(known[group]) for group, league in zip(groups, leagues, strict=True)]


def _only(values: set[str]) -> str | None:
    return next(iter(values)) if len(values) == 1 else None
