"""Which club a name in a file of results stands for. No name is matched by mere likeness."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import timedelta

from etl.results.season_file import Result
from etl.understat.clubs import name_key, shipped_clubs
from etl.understat.fixtures import Fixture
from etl.understat.ids import provisional_team_id
from etl.understat.placement import season_of

OwnNames = dict[str, str]
"""The names in the user's club_names.csv, each with the name or id of its club."""

_FOOTBALL_CLUB = re.compile(r"(?i)(?<!\S)(a?\.?f\.?c\.?|c\.?f\.?|football club|calcio)(?!\S)")
# These can be all that tells two clubs of one town apart, as in SC Bastia and CA Bastia.
_INITIALS_AND_YEARS = re.compile(r"(?<!\S)(AC|AS|CD|RC|RCD|SC|SD|SS|SV|UD|US|1\.|1[89]\d\d)(?!\S)")
_SAME_MATCHDAY = timedelta(hours=36)
_LAST_SEASONS = {204: 2014}
"""The last season of each club whose name has passed to a new one. 204 is the old Parma."""
_FIXTURES_THAT_PROVE_A_NAME = 3
"""Two names are one club if they share this many fixtures. One result counts as that many."""


class ClubFinder:
    """Finds the clubs of one league by name. It learns new names as it goes."""

    def __init__(self, league: str, held: Iterable[Fixture], own_names: OwnNames) -> None:
        self.names: dict[int, str] = {}
        """Each club's current name, by id."""
        self.new: set[int] = set()
        """The ids that this finder has made up, for clubs that it did not know."""
        self._ids_by_name: dict[str, set[int]] = defaultdict(set)
        self._own_names = {name_key(name): club for name, club in own_names.items()}
        for club in shipped_clubs():
            if club.league == league:
                self._add(club.team_id, club.name, *club.other_names)
        by_date = sorted(held, key=lambda fixture: fixture.source_time)
        latest_names = {team_id: name for fixture in by_date for team_id, name in fixture.sides}
        self._held_ids = set(latest_names)
        for team_id, name in latest_names.items():
            for other_id in self._exact_ids(name) | self._loose_ids(name):
                if self._is_awaiting_an_id(other_id):
                    self._replace_provisional_id(other_id, team_id)
            self._add(team_id, name)

    def _is_awaiting_an_id(self, team_id: int) -> bool:
        """Whether it is a club that we ship with an id of our own, which no held match uses."""
        return team_id < 0 and team_id not in self._held_ids and team_id not in self.new

    def _replace_provisional_id(self, provisional_id: int, team_id: int) -> None:
        for ids in self._ids_by_name.values():
            if provisional_id in ids:
                ids.remove(provisional_id)
                ids.add(team_id)

    def _add(self, team_id: int, name: str, *other_names: str) -> None:
        self.names[team_id] = name
        for each in (name, *other_names):
            self._ids_by_name[name_key(each)].add(team_id)

    def _as_the_user_means(self, name: str) -> str:
        return self._own_names.get(name_key(name), name)

    def _exact_ids(self, name: str) -> set[int]:
        """Return the clubs that have this name, or this id written as text."""
        if re.fullmatch(r"-?[0-9]{1,15}", name) and int(name) in self.names:
            return {int(name)}
        return self._ids_by_name.get(name_key(name), set())

    def _loose_ids(self, name: str) -> set[int]:
        """Return the clubs that have this name once FC and the like are taken off."""
        without_fc = _FOOTBALL_CLUB.sub("", name)
        without_initials = _INITIALS_AND_YEARS.sub("", without_fc)
        if len(without_initials.split()) > 1:
            return self._exact_ids(without_fc) or self._exact_ids(without_initials)
        # What is left may be only a town, which fits no club but one whose own name it is.
        return {
            team_id
            for team_id in self._exact_ids(without_fc)
            if team_id in self.new or name_key(self.names[team_id]) == name_key(without_fc)
        }

    def known(self, names: Iterable[str], season: int = 9999) -> dict[str, int]:
        """Return the club of each of one file's names that is known, as of this season.

        Two names in a file are taken for one club only if both are listed for it.
        """
        exact, loose = {}, {}
        for name in names:
            meant = self._as_the_user_means(name)
            if ids := self._exact_ids(meant):
                exact[name] = _club_of_the_season(ids, season)
            elif ids := self._loose_ids(meant):
                loose[name] = _club_of_the_season(ids, season)
        name_counts = Counter([*exact.values(), *loose.values()])
        return exact | {
            name: team_id for name, team_id in loose.items() if name_counts[team_id] == 1
        }

    def learn_from_matches(self, rows: list[Result], held: list[Fixture]) -> dict[str, int]:
        """Return the club of each name in the rows that is known, or that the held matches prove.

        A club plays once a day, so two names for its opponent on that day are one club.
        """
        names = sorted({name for row in rows for name in row.clubs})
        team_ids = self.known(names, season_of(rows[0].kick_off)) if rows else {}
        settled = {name: i for name, i in team_ids.items() if not self._is_awaiting_an_id(i)}
        for name, weights in sorted(_evidence(rows, held, settled).items()):
            candidates = weights.keys() - team_ids.values()
            if len(candidates) != 1:
                continue
            (team_id,) = candidates
            if weights[team_id] >= _FIXTURES_THAT_PROVE_A_NAME:
                if name in team_ids:
                    self._replace_provisional_id(team_ids[name], team_id)
                team_ids[name] = team_id
                self._ids_by_name[name_key(self._as_the_user_means(name))].add(team_id)
        return team_ids

    def find_or_create_clubs(self, rows: list[Result], held: list[Fixture]) -> dict[str, int]:
        """Return the club of every name in the rows. An unknown name becomes a new club."""
        team_ids = self.learn_from_matches(rows, held)
        unknown = sorted({name for row in rows for name in row.clubs} - team_ids.keys())
        for name in unknown:
            meant = self._as_the_user_means(name)
            team_ids[name] = provisional_team_id(meant)
            self._add(team_ids[name], meant)
            self.new.add(team_ids[name])
        # A later file may write the new club's name without its FC.
        for name in unknown:
            without_fc = _FOOTBALL_CLUB.sub("", self._as_the_user_means(name))
            if not self._exact_ids(without_fc):
                self._ids_by_name[name_key(without_fc)].add(team_ids[name])
        return team_ids

    def most_alike(self, team_id: int, among: Iterable[int]) -> int | None:
        """Return the id of the other club whose name is most like this one's, as a suggestion."""
        others = set(among) - {team_id}
        id_by_name = {
            key: min(ids & others) for key, ids in self._ids_by_name.items() if ids & others
        }
        close = difflib.get_close_matches(name_key(self.names[team_id]), id_by_name, 1, 0.7)
        return id_by_name[close[0]] if close else None


def _club_of_the_season(ids: set[int], season: int) -> int:
    """Of clubs that share a name, return the oldest that still existed, with a real id if any."""

    def order(team_id: int) -> tuple[bool, bool, int]:
        has_ended = season > _LAST_SEASONS.get(team_id, season)
        return has_ended, team_id < 0, team_id

    return min(ids, key=order)


def _evidence(
    rows: list[Result], held: list[Fixture], team_ids: dict[str, int]
) -> dict[str, Counter[int]]:
    """For each unknown name, weigh the held clubs that met the same opponents on the same days."""
    weights: dict[str, Counter[int]] = defaultdict(Counter)
    for row in rows:
        for unknown_side, known_side in ((0, 1), (1, 0)):
            name, opponent = row.clubs[unknown_side], row.clubs[known_side]
            if name in team_ids or opponent not in team_ids:
                continue
            for fixture in held:
                is_that_day = abs(fixture.source_time - row.kick_off) < _SAME_MATCHDAY
                if is_that_day and fixture.team_ids[known_side] == team_ids[opponent]:
                    team_id, _ = fixture.sides[unknown_side]
                    is_same_result = fixture.is_played and row.score == fixture.score
                    weights[name][team_id] += _FIXTURES_THAT_PROVE_A_NAME if is_same_result else 1
    return weights
