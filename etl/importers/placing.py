"""Working out the league and season of what a file holds, when it does not say."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from etl.archive.choice import all_listed
from etl.archive.store import Archive
from etl.importers.found import FoundList, FoundMatch, RefusedError
from etl.understat.fixtures import Fixture
from etl.understat.payloads import clean_name
from etl.understat.scope import LEAGUE_BY_ID, league_slug

_LEAGUE = r"(?<![a-z])(epl|la[ _-]?liga|bundesliga|serie[ _-]?a|ligue[ _-]?1|rfpl)(?![a-z])"


class UnplacedError(RefusedError):
    """Another file of the same import may yet supply what is missing."""


@dataclass(frozen=True)
class Hint:
    league: str | None = None
    season: int | None = None

    @staticmethod
    def in_name(path: Path) -> "Hint":
        name = path.name.lower()
        if found := re.search(r"league_(\d+)_season_(\d{4})", name):
            return Hint(LEAGUE_BY_ID.get(int(found[1])), int(found[2]))
        leagues = {league_slug(text) for text in re.findall(_LEAGUE, name)}
        year = re.search(rf"{_LEAGUE}[ _-]*(20\d\d)(?!\d)", name)
        if len(leagues) != 1:
            return Hint()
        return Hint(leagues.pop(), int(year[2]) if year else None)


class Known:
    """The matches and clubs that the archive has already placed."""

    def __init__(self, archive: Archive) -> None:
        self._fixtures: dict[int, Fixture] = {}
        self._leagues: dict[str, set[str]] = defaultdict(set)
        for versions in archive.matches.values():
            self.learn([version.implied for version in versions if version.implied])
        self.learn(list(all_listed(archive).values()))

    def learn(self, fixtures: list[Fixture]) -> None:
        for fixture in fixtures:
            self._fixtures[fixture.match_id] = fixture
            self._leagues[fixture.home_team].add(fixture.league)
            self._leagues[fixture.away_team].add(fixture.league)

    def _league_of_matches(self, match_ids: list[int]) -> str | None:
        return _only({self._fixtures[i].league for i in match_ids if i in self._fixtures})

    def _league_of_clubs(self, clubs: set[str]) -> str | None:
        return _only(set().union(*(self._leagues.get(club, ()) for club in clubs)))

    def place_list(self, found: FoundList, given: Hint, named: Hint) -> tuple[str, int]:
        ids = [entry["id"] for entry in found.parsed["dates"]]
        clubs = {clean_name(entry["h"]["title"]) for entry in found.parsed["dates"]}
        league = found.league or given.league or self._league_of_matches(ids) or named.league
        league = league or self._league_of_clubs(clubs)
        seasons = {self._fixtures[i].season for i in ids if i in self._fixtures}
        season = found.season or given.season or named.season or _only(seasons)
        if not (league and season):
            missing = [
                name for name, value in (("league", league), ("season", season)) if not value
            ]
            options = " and ".join(f"--{name}" for name in missing)
            raise UnplacedError(f"nothing shows this list's {' or '.join(missing)}. Pass {options}")
        return league, season

    def place_matches(self, matches: list[FoundMatch], given: Hint, named: Hint) -> list[str]:
        leagues = [
            match.league
            or given.league
            or self._league_of_matches([match.match_id])
            or named.league
            for match in matches
        ]
        if all(leagues):
            return [league for league in leagues if league]
        # Clubs that meet share a league, so one known club places all that it connects.
        groups: dict[str, set[str]] = {}
        pairs = [
            (m.implied.home_team, m.implied.away_team) if m.implied else ("", "") for m in matches
        ]
        for home, away in pairs:
            if away not in groups.get(home, ()):
                joined = groups.get(home, {home}) | groups.get(away, {away})
                groups |= dict.fromkeys(joined, joined)
        stated = {home: league for (home, _), league in zip(pairs, leagues, strict=True) if league}
        placed = []
        for match, (home, away), league in zip(matches, pairs, leagues, strict=True):
            league = league or self._league_of_clubs(groups[home])
            league = league or _only({stated[club] for club in groups[home] if club in stated})
            if not league:
                raise UnplacedError(
                    f"nothing shows the league of match {match.match_id} ({home} v {away}). "
                    "Pass --league, or import its fixture list too"
                )
            placed.append(league)
        return placed


T = TypeVar("T")


def _only(values: set[T]) -> T | None:
    return next(iter(values)) if len(values) == 1 else None
