"""Which club a name in a file of results stands for. Nothing is matched by likeness."""

import difflib
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import timedelta

from etl.results.season_file import Result
from etl.understat.clubs import name_key, shipped_clubs
from etl.understat.fixtures import Fixture
from etl.understat.placement import season_of

OwnNames = dict[str, str]
"""The user's names, each with the name or id of its club."""

_FOOTBALL_CLUB = re.compile(r"(?i)(?<!\S)(a?\.?f\.?c\.?|c\.?f\.?|football club|calcio)(?!\S)")
# These can be all that tells two clubs of one town apart, as in SC Bastia and CA Bastia.
_INITIALS_AND_YEARS = re.compile(r"(?<!\S)(AC|AS|CD|RC|RCD|SC|SD|SS|SV|UD|US|1\.|1[89]\d\d)(?!\S)")
_A_DAY_OR_SO = timedelta(hours=36)
_LAST_SEASONS = {204: 2014}
"""Of a club whose name has passed to a new one: Parma."""
_PROOF = 3
"""What one result counts for, as proof that two names are one club. A coming fixture counts 1."""


class ClubFinder:
    """For one league. It learns names as it goes."""

    def __init__(self, league: str, held: Iterable[Fixture], own: OwnNames) -> None:
        self.names: dict[int, str] = {}
        self.new: set[int] = set()
        self._ids: dict[str, set[int]] = defaultdict(set)
        self._own = {name_key(name): club for name, club in own.items()}
        for club in (club for club in shipped_clubs() if club.league == league):
            self._add(club.team_id, club.name, *club.other_names)
        by_date = sorted(held, key=lambda fixture: fixture.source_time)
        for team_id, name in {t: n for f in by_date for t, n in sides(f)}.items():
            self._add(team_id, name)

    def _add(self, team_id: int, name: str, *others: str) -> None:
        self.names[team_id] = name
        for each in (name, *others):
            self._ids[name_key(each)].add(team_id)

    def _meant(self, name: str) -> str:
        return self._own.get(name_key(name), name)

    def _exactly(self, name: str) -> set[int]:
        if re.fullmatch(r"-?[0-9]{1,15}", name) and int(name) in self.names:
            return {int(name)}
        return self._ids.get(name_key(name), set())

    def _loosely(self, name: str) -> set[int]:
        """Without FC and the like. A town's name alone fits only a club whose own name it is."""
        plain = _FOOTBALL_CLUB.sub("", name)
        if len((bare := _INITIALS_AND_YEARS.sub("", plain)).split()) > 1:
            return self._exactly(plain) or self._exactly(bare)
        key = name_key(plain)
        return {i for i in self._exactly(plain) if i in self.new or name_key(self.names[i]) == key}

    def known(self, names: Iterable[str], season: int = 9999) -> dict[str, int]:
        """The names of one file that are known.

        Two of them are one club only if both are listed for it. Of two clubs with one name, it
        is the older for as long as that lasted.
        """

        def pick(ids: set[int]) -> int:
            return min(ids, key=lambda i: (season > _LAST_SEASONS.get(i, season), i < 0, i))

        meant = {name: self._meant(name) for name in names}
        exact = {name: pick(ids) for name in meant if (ids := self._exactly(meant[name]))}
        others = meant.keys() - exact.keys()
        loose = {name: pick(ids) for name in others if (ids := self._loosely(meant[name]))}
        uses = Counter([*exact.values(), *loose.values()])
        return exact | {name: team_id for name, team_id in loose.items() if uses[team_id] == 1}

    def learn(self, rows: list[Result], held: list[Fixture]) -> dict[str, int]:
        """Like `known`, with the names that held matches prove.

        A club plays once a day, so two names for its opponent on that day are one club.
        """
        names = sorted({club for row in rows for club in row.clubs})
        found = self.known(names, season_of(rows[0].kick_off))
        proof: dict[str, Counter[int]] = defaultdict(Counter)
        for row in (row for row in rows if len(found.keys() & row.clubs) == 1):
            own = int(row.home_team in found)
            for fixture in held:
                ids = [team_id for team_id, _ in sides(fixture)]
                is_that_day = abs(fixture.source_time - row.kick_off) < _A_DAY_OR_SO
                if is_that_day and ids[1 - own] == found[row.clubs[1 - own]]:
                    weight = _PROOF if row.score == fixture.score else 1
                    proof[row.clubs[own]][ids[own]] += weight
        for name, weights in sorted(proof.items()):
            absent = weights.keys() - found.values()
            if len(absent) == 1 and weights[team_id := absent.pop()] >= _PROOF:
                found[name] = team_id
                self._ids[name_key(self._meant(name))].add(team_id)
        return found

    def identify(self, rows: list[Result], held: list[Fixture]) -> dict[str, int]:
        """Every name's club. An unknown name becomes a new club, with a negative id."""
        found = self.learn(rows, held)
        unknown = sorted({club for row in rows for club in row.clubs} - found.keys())
        for name in unknown:
            meant = self._meant(name)
            found[name] = team_id = -1 - zlib.crc32(name_key(meant).encode())
            self._add(team_id, meant)
            self.new.add(team_id)
        for name in unknown:
            if not self._exactly(plain := _FOOTBALL_CLUB.sub("", self._meant(name))):
                self._ids[name_key(plain)].add(found[name])
        return found

    def nearest(self, team_id: int, among: Iterable[int]) -> str | None:
        """Only to suggest to a person."""
        ids, wanted = set(among) - {team_id}, name_key(self.names[team_id])
        keys = {key: min(found & ids) for key, found in self._ids.items() if found & ids}
        close = difflib.get_close_matches(wanted, keys, 1, 0.7)
        return self.names[keys[close[0]]] if close else None


def sides(fixture: Fixture) -> list[tuple[int, str]]:
    """The home club's id and name, and the away club's."""
    assert fixture.home_team_id is not None and fixture.away_team_id is not None
    return [(fixture.home_team_id, fixture.home_team), (fixture.away_team_id, fixture.away_team)]
