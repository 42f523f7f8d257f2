"""One row for each match, from Understat's and from the files of results.

A match is its league, season, home club and away club. The rules are in docs/results.md.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from etl.archive.result_files import chosen_results
from etl.archive.status import Choice, Extra, Status
from etl.archive.store import Archive
from etl.archive.versions import ResultsVersion
from etl.results.club_finder import ClubFinder, OwnNames, sides
from etl.results.ids import result_id
from etl.results.season_file import AWARDED, CANCELLED, POSTPONED, Result, known_to
from etl.understat.clubs import club_named
from etl.understat.fixtures import Fixture
from etl.understat.leagues import clubs_in_season
from etl.understat.scope import LeagueSeason, label

UNDERSTAT = "understat"
_PRECEDENCE = (UNDERSTAT, "import", "openfootball")
_WAS_AWARDED = "it was awarded"
Pairing = tuple[int | None, int | None]


@dataclass
class Merged:
    choices: dict[int, Choice]
    names: set[tuple[int, str]] = field(default_factory=set)
    """What the files, and the user, call each club."""
    awards: dict[int, Fixture] = field(default_factory=dict)
    """By match, with the score as awarded."""
    rows_of: dict[str, dict[int, Result]] = field(default_factory=dict)
    """What each file says of each match."""
    new_clubs: dict[int, str] = field(default_factory=dict)
    """A note on each."""
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """For each file, why some of its rows cannot be loaded."""


def merge(
    archive: Archive, held: dict[int, Choice], own: OwnNames, only_league: str | None = None
) -> Merged:
    """`held` is what comes from Understat."""
    merged = Merged(_with_team_ids(held))
    fixtures: dict[str, dict[int, list[Fixture]]] = defaultdict(lambda: defaultdict(list))
    for fixture, *_ in merged.choices.values():
        fixtures[fixture.league][fixture.season].append(fixture)
    leagues = {league for league, _ in archive.results} | (fixtures.keys() if own else set())
    for league in [only_league] if only_league else sorted(leagues):
        by_season = fixtures[league]
        clubs = ClubFinder(league, (f for season in by_season.values() for f in season), own)
        keys = sorted(key for key in archive.results if key[0] == league)
        files = {season: chosen_results(archive, (league, season)) for _, season in keys}
        # First, so that a name that is proved in one season holds in all.
        for season, chosen in files.items():
            for rows in chosen.values():
                clubs.learn(rows, by_season[season])
        for season, chosen in files.items():
            merging = _Season(merged, (league, season), by_season[season], clubs)
            for version, rows in chosen.items():
                merging.add(version, rows)
        merged.names |= {(i, name) for name in own for i in clubs.known([name]).values()}
    return merged


class _Season:
    def __init__(
        self, merged: Merged, key: LeagueSeason, held: list[Fixture], clubs: ClubFinder
    ) -> None:
        self._merged, self._key, self._clubs = merged, key, clubs
        self._ids: dict[Pairing, int] = {_pairing(f): f.match_id for f in held}
        self._results: dict[int, dict[str, Choice]] = {}
        self._known_to = known_to([(f.source_time, f.is_played) for f in held])
        self._understat_known_to = self._known_to.date()

    def add(self, version: ResultsVersion, rows: list[Result]) -> None:
        merged = self._merged
        held = [merged.choices[match_id].fixture for match_id in self._ids.values()]
        ids = self._clubs.identify(rows, held)
        rows = self._without_surplus_clubs(version, rows, ids, held)
        fresh_to = known_to([(row.kick_off, bool(row.score)) for row in rows])
        is_fresher = fresh_to >= self._known_to and fresh_to.date() > self._understat_known_to
        self._known_to = max(self._known_to, fresh_to)
        names = self._clubs.names | dict(side for fixture in held for side in sides(fixture))
        said = merged.rows_of[version.file] = {}
        for row in rows:
            home, away = (ids[name] for name in row.clubs)
            if home == away:
                self._leave_out(version, "{} and {} are one club".format(*row.clubs))
                continue
            fixture = self._numbered(
                Fixture(
                    0, *self._key, row.kick_off, names[home], names[away], home, away,
                    *(row.score or (None, None)),
                )
            )  # fmt: skip
            if (earlier := said.get(fixture.match_id)) and earlier.score:
                if row.score not in (None, earlier.score):
                    twice = "{} v {} is there twice, with two scores"
                    self._leave_out(version, twice.format(*row.clubs))
                continue
            said[fixture.match_id] = row
            merged.choices[fixture.match_id] = self._with(
                _as_choice(fixture, row, version), is_fresher
            )
            if row.score and row.status == AWARDED:
                merged.awards[fixture.match_id] = fixture
        used = {(ids[name], name) for row in rows for name in row.clubs}
        merged.names |= used
        for team_id in {team_id for team_id, _ in used} & self._clubs.new:
            hint = self._hint(team_id, self._clubs.names.keys() - self._clubs.new)
            note = f"{names[team_id]!r} is loaded as a new club of {label(*self._key)}. {hint}"
            merged.new_clubs.setdefault(team_id, note)

    def _with(self, new: Choice, is_fresher: bool) -> Choice:
        """The match, once this is said of it too."""
        old = self._merged.choices.get(match_id := new.fixture.match_id)
        if not new.fixture.is_played:
            if old and not old.fixture.is_played:
                return _rescheduled(old, new, is_fresher)
            return old or new
        played = {old.extra.source: old} if old and old.fixture.is_played else {}
        by_source = self._results.setdefault(match_id, played)
        earlier = by_source.get(new.extra.source)
        if earlier and earlier.fixture.score == new.fixture.score and not new.extra.other_xg:
            new = new._replace(extra=new.extra._replace(other_xg=earlier.extra.other_xg))
        by_source[new.extra.source] = new
        return _settled(by_source)

    def _numbered(self, fixture: Fixture) -> Fixture:
        if (pairing := _pairing(fixture)) not in self._ids:
            match_id = result_id(fixture)
            while match_id in self._merged.choices:
                match_id -= 1
            self._ids[pairing] = match_id
        return fixture._replace(match_id=self._ids[pairing])

    def _without_surplus_clubs(
        self, version: ResultsVersion, rows: list[Result], ids: dict[str, int], held: list[Fixture]
    ) -> list[Result]:
        """A club too many is another's misspelling, or from another competition."""
        present = dict(side for fixture in held for side in sides(fixture))
        uses = Counter(ids[name] for row in rows for name in row.clubs)
        newcomers = sorted(
            uses.keys() - present.keys(), key=lambda i: (-uses[i], i in self._clubs.new, i)
        )
        if not (size := clubs_in_season(*self._key, [*present.values(), *ids])):
            return rows
        surplus = newcomers[max(0, size - len(present)) :]
        for team_id in surplus:
            hint = self._hint(team_id, {*present, *newcomers} - {*surplus})
            name = self._clubs.names[team_id]
            self._leave_out(version, f"{name!r} is not one of the season's {size} clubs. {hint}")
        return [row for row in rows if not {ids[name] for name in row.clubs} & {*surplus}]

    def _hint(self, team_id: int, among: Iterable[int]) -> str:
        other = self._clubs.nearest(team_id, among) or "a club that is held"
        return f"If it is {other}, say so in the home's club_names.csv"

    def _leave_out(self, version: ResultsVersion, why: str) -> None:
        self._merged.left_out[version.file].append(f"{label(*self._key)}: {why}")


def _pairing(fixture: Fixture) -> Pairing:
    return fixture.home_team_id, fixture.away_team_id


def _as_choice(fixture: Fixture, row: Result, version: ResultsVersion) -> Choice:
    extra = Extra(version.source, other_xg=row.xg)
    if not row.score:
        called_off = row.status if row.status in (POSTPONED, CANCELLED) else None
        return Choice(
            fixture, None, Status.NOT_PLAYED, row.note, extra._replace(called_off=called_off)
        )
    is_awarded = row.status == AWARDED
    note = "; ".join(filter(None, (_WAS_AWARDED * is_awarded, row.note))) or None
    return Choice(fixture, None, Status.RESULT_ONLY, note, extra._replace(is_awarded=is_awarded))


def _rescheduled(old: Choice, new: Choice, is_fresher: bool) -> Choice:
    """`is_fresher` says that the new source knows of later results than those before it."""
    is_news = is_fresher or new.extra.called_off == CANCELLED
    return old._replace(
        fixture=old.fixture._replace(source_time=(new if is_fresher else old).fixture.source_time),
        extra=old.extra._replace(called_off=(new if is_news else old).extra.called_off),
    )


def _settled(by_source: dict[str, Choice]) -> Choice:
    """The first source's result, with what the others add to it."""
    first, *others = (by_source[source] for source in _PRECEDENCE if source in by_source)
    notes, extra = [first.note], first.extra
    for other in others:
        extra = extra._replace(other_xg=extra.other_xg or other.extra.other_xg)
        if other.fixture.score != first.fixture.score:
            score = "{}-{}".format(*other.fixture.score)
            who = "an import" if other.extra.source == "import" else other.extra.source
            notes.append(f"{who} gives {score}{', as awarded' * other.extra.is_awarded}")
            extra = extra._replace(disputed_score=extra.disputed_score or score)
        elif other.extra.is_awarded and not extra.is_awarded and extra.source != UNDERSTAT:
            notes.append(_WAS_AWARDED)
            extra = extra._replace(is_awarded=True)
    return first._replace(note="; ".join(filter(None, notes)) or None, extra=extra)


def _with_team_ids(held: dict[int, Choice]) -> dict[int, Choice]:
    """A shot table names clubs without ids. They get the source's if known, else a negative one."""
    listed = {
        name: team_id
        for f, *_ in held.values()
        for name, team_id in ((f.home_team, f.home_team_id), (f.away_team, f.away_team_id))
        if team_id is not None
    }

    def team_id(name: str) -> int:
        club = club_named(name)
        return listed.get(name, club.team_id if club else -1 - zlib.crc32(name.encode()))

    def with_ids(f: Fixture) -> Fixture:
        return f._replace(home_team_id=team_id(f.home_team), away_team_id=team_id(f.away_team))

    return {
        match_id: c._replace(fixture=with_ids(c.fixture)) if None in _pairing(c.fixture) else c
        for match_id, c in held.items()
    }
