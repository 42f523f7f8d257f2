"""Working out the league of each match and list in a file, and checking the options against it.

The first of these that gives a league counts, and clubs that meet share one:

1. The clubs that Shotbase ships with, and then a fixture list that is held.
2. The file itself, and then --league.
3. Where the match is held already, the file's name, and last where its clubs are held.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from etl.importers.contents import FoundList, FoundMatch
from etl.importers.errors import RefusedError, UnplacedError
from etl.understat.fixtures import Fixture
from etl.understat.payloads import SIDES, clean_name
from etl.understat.placement import league_of, leagues_of, only_one, season_of_all, spread_leagues
from etl.understat.scope import LEAGUE_BY_ID, LeagueSeason, label, league_slug

_LEAGUE = r"(?<![a-z])(epl|la[ _-]?liga|bundesliga|serie[ _-]?a|ligue[ _-]?1|rfpl)(?![a-z])"


def league_in_name(file_name: str) -> str | None:
    """Return the league in a name such as `EPL_2015.csv`, or in one from soccerdata's cache."""
    name = file_name.lower()
    if found := re.search(r"league_(\d+)_season_\d{4}", name):
        return LEAGUE_BY_ID.get(int(found[1]))
    return only_one({league_slug(text) for text in re.findall(_LEAGUE, name)})


@dataclass(frozen=True)
class _Item:
    """A match or a fixture list that needs a league."""

    match_ids: list[int]
    clubs: tuple[str, ...]
    stated_league: str | None

    @property
    def description(self) -> str:
        return f"match {self.match_ids[0]} ({' v '.join(self.clubs[:2])})"


class Placer:
    """Knows the leagues of the matches and clubs that are held, and of those imported so far.

    Each `place_` method takes `name_hint`, which is the league in the file's name.
    """

    def __init__(
        self,
        held: Iterable[Fixture],
        listed: dict[int, Fixture],
        league_option: str | None,
        season_option: int | None,
    ) -> None:
        self.listed = listed
        """The fixtures of every list, by match id."""
        self._league_option, self._season_option = league_option, season_option
        self._league_of_match: dict[int, str] = {}
        self._leagues_of_club: dict[str, set[str]] = defaultdict(set)
        self.learn(held)

    def learn(self, fixtures: Iterable[Fixture]) -> None:
        for fixture in fixtures:
            self._league_of_match[fixture.match_id] = fixture.league
            for club in fixture.clubs:
                self._leagues_of_club[club].add(fixture.league)

    def learn_list(self, fixtures: list[Fixture]) -> None:
        self.learn(fixtures)
        for fixture in fixtures:
            self.listed.setdefault(fixture.match_id, fixture)

    def place_list(self, found: FoundList, name_hint: str | None) -> LeagueSeason:
        entries = found.parsed["dates"]
        clubs = tuple(clean_name(entry[side]["title"]) for entry in entries for side in SIDES)
        item = _Item([entry["id"] for entry in entries], clubs, found.league)
        (league,) = self._place([item], name_hint)
        season = season_of_all([entry["datetime"] for entry in entries])
        if self._season_option not in (None, season) and not found.season:
            raise RefusedError(
                f"--season says {self._season_option}, but {clubs[0]} v {clubs[1]} is dated "
                f"{entries[0]['datetime']:%Y-%m-%d}, in {label(league, season)}. "
                "Leave the option out"
            )
        return league, season

    def place_results(
        self, known_league: str | None, clubs: set[str], name_hint: str | None
    ) -> str:
        """Place a season's results. `known_league` is from the file, or from the shipped clubs."""
        league = known_league or self._league_option or self._where_held(clubs) or name_hint
        if not league:
            raise UnplacedError(
                f"Shotbase does not know {min(clubs)!r} or the clubs that it meets, so nothing "
                "shows their league. Pass --league"
            )
        if self._league_option not in (None, league):
            raise RefusedError(
                f"--league says {self._league_option}, but {min(clubs)!r} is in {league}. "
                "Leave the option out"
            )
        return league

    def place_matches(self, matches: list[FoundMatch], name_hint: str | None) -> list[str]:
        items = [
            _Item([match.match_id], match.implied.clubs if match.implied else (), match.league)
            for match in matches
        ]
        return self._place(items, name_hint)

    def _place(self, items: list[_Item], name_hint: str | None) -> list[str]:
        clubs = [item.clubs for item in items]
        proved = spread_leagues(clubs, [self._proved_league(item) for item in items])
        self._refuse_if_option_contradicts(items, proved)
        given = [
            league or item.stated_league or self._league_option or self._held_as(item) or name_hint
            for item, league in zip(items, proved, strict=True)
        ]
        given = spread_leagues(clubs, given)
        by_held_clubs = spread_leagues(clubs, [self._where_held(item.clubs) for item in items])
        leagues = []
        for item, first_choice, fallback in zip(items, given, by_held_clubs, strict=True):
            league = first_choice or fallback
            if league is None:
                raise UnplacedError(
                    f"Shotbase does not know the clubs of {item.description}, so nothing shows "
                    "their league. Pass --league"
                )
            leagues.append(league)
        return leagues

    def _proved_league(self, item: _Item) -> str | None:
        """Return the league that the shipped clubs give, or else the one that a held list gives."""
        leagues = leagues_of(item.clubs)
        if len(leagues) > 1:
            raise RefusedError(f"{item.description}: its clubs are of {' and '.join(leagues)}")
        listed = {self.listed[i].league for i in item.match_ids if i in self.listed}
        return only_one(set(leagues)) or only_one(listed)

    def _held_as(self, item: _Item) -> str | None:
        held = self._league_of_match
        return only_one({held[match_id] for match_id in item.match_ids if match_id in held})

    def _where_held(self, clubs: Iterable[str]) -> str | None:
        return only_one({league for club in clubs for league in self._leagues_of_club[club]})

    def _refuse_if_option_contradicts(self, items: list[_Item], proved: list[str | None]) -> None:
        """Refuse a --league that is wrong, unless it may be meant for the file's unknown clubs."""
        if not self._league_option or not all(proved) or any(item.stated_league for item in items):
            return
        for item, league in zip(items, proved, strict=True):
            if league == self._league_option:
                continue
            fact = f"--league says {self._league_option}, but {item.description} is in {league}"
            if league_of(item.clubs) or item.match_ids[0] not in self.listed:
                raise RefusedError(f"{fact}. Leave the option out")
            raise RefusedError(
                f"{fact}, by a fixture list that is held. If that was imported wrongly, withdraw "
                "it with `shotbase imports --remove ID`"
            )
