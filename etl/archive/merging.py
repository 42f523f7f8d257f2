"""Merging Understat's matches with the files of results, so that each match has one row.

A match is its league, season, home club and away club. The rules are in docs/results.md.
"""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from etl.archive.precedence import as_judged_match, reschedule, settle_result
from etl.archive.result_choice import chosen_results, superseded_downloads
from etl.archive.status import JudgedMatch
from etl.archive.store import Archive, UnusableFileError
from etl.archive.versions import ResultsVersion
from etl.results.club_finder import ClubFinder, OwnNames
from etl.results.season_file import Result, ResultList, known_up_to
from etl.results.statuses import MatchState
from etl.understat.clubs import club_named
from etl.understat.fixtures import Fixture
from etl.understat.ids import provisional_match_id, provisional_team_id
from etl.understat.leagues import clubs_in_season
from etl.understat.scope import LeagueSeason, label


@dataclass
class Merged:
    matches: dict[int, JudgedMatch]
    aliases: set[tuple[int, str]] = field(default_factory=set)
    """Each club's id with each name that the files of results, or the user, give it."""
    awarded: dict[int, Fixture] = field(default_factory=dict)
    """The matches that a file gives as awarded, by id, with the awarded score."""
    rows_by_file: dict[str, dict[int, Result]] = field(default_factory=dict)
    """The row that each archive file of results has for each match id."""
    new_clubs: dict[int, str] = field(default_factory=dict)
    """A message for each club that only a file of results names."""
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """For each archive file, the reasons why some of its rows cannot be loaded."""


def merge_results(
    archive: Archive,
    understat_matches: dict[int, JudgedMatch],
    own_names: OwnNames,
    only_league: str | None = None,
) -> Merged:
    """Merge the archive's files of results into the matches that come from Understat."""
    merged = Merged(_with_team_ids(understat_matches))
    leagues = {league for league, _ in archive.results}
    if own_names:
        leagues |= {match.fixture.league for match in merged.matches.values()}
    for league in [only_league] if only_league else sorted(leagues):
        _merge_league(merged, archive, league, own_names)
    return merged


def _merge_league(merged: Merged, archive: Archive, league: str, own_names: OwnNames) -> None:
    fixtures = [m.fixture for m in merged.matches.values() if m.fixture.league == league]
    clubs = ClubFinder(league, fixtures, own_names)
    keys = sorted(key for key in archive.results if key[0] == league)
    files_of = {key: chosen_results(archive, key) for key in keys}
    fixtures_of = {key: [fixture for fixture in fixtures if fixture.key == key] for key in keys}
    # The names come first, so that one which is proved in any season holds in all.
    for key in keys:
        for results in files_of[key].values():
            clubs.learn_from_matches(results.rows, fixtures_of[key])
    for key in keys:
        season = _SeasonMerger(merged, key, fixtures_of[key], clubs)
        for version, results in files_of[key].items():
            season.add_file(version, results)
        for version in superseded_downloads(archive, key):
            with suppress(UnusableFileError):
                season.note_former_names(archive.read_results(version).rows)
    for name in own_names:
        merged.aliases |= {(team_id, name) for team_id in clubs.known([name]).values()}


class _SeasonMerger:
    """Adds one league-season's files of results to `merged`, one after another."""

    def __init__(
        self, merged: Merged, key: LeagueSeason, understat: list[Fixture], clubs: ClubFinder
    ) -> None:
        self._merged, self._key, self._clubs = merged, key, clubs
        self._match_id_of = {fixture.team_ids: fixture.match_id for fixture in understat}
        self._results_by_source: dict[int, dict[str, JudgedMatch]] = {}
        self._awarded_by: dict[int, str] = {}
        self._understat_up_to = known_up_to([(f.source_time, f.is_played) for f in understat])
        self._any_source_up_to = self._understat_up_to

    def _held(self) -> list[Fixture]:
        return [self._merged.matches[match_id].fixture for match_id in self._match_id_of.values()]

    def note_former_names(self, rows: list[Result]) -> None:
        """Note the names in an earlier file, by which frozen forecasts may still know the clubs."""
        team_ids = copy.deepcopy(self._clubs).learn_from_matches(rows, self._held())
        self._merged.aliases |= {(team_id, name) for name, team_id in team_ids.items()}

    def add_file(self, version: ResultsVersion, results: ResultList) -> None:
        self._report_rejected_rows(version, results)
        rows, held = results.rows, self._held()
        team_ids = self._clubs.find_or_create_clubs(rows, held)
        rows = self._without_surplus_clubs(version, rows, team_ids, held)
        up_to = known_up_to([(row.kick_off, row.score is not None) for row in rows])
        is_freshest = self._is_freshest(up_to)
        if any(row.score for row in rows):
            self._any_source_up_to = max(self._any_source_up_to, up_to)
        # Within a season, a club keeps the name that the matches already held give it.
        names = self._clubs.names | {i: name for fixture in held for i, name in fixture.sides}
        held_by_clubs = {fixture.team_ids: fixture for fixture in held}
        used = self._merged.rows_by_file[version.file] = {}
        for (home_id, away_id), row in self._one_row_each(version, rows, team_ids).items():
            if _is_reversed(row, held_by_clubs.get((away_id, home_id))):
                cause = f"{row.description} is held with home and away the other way round"
                self._report(version, cause)
                continue
            fixture = self._as_fixture(row, home_id, away_id, names)
            used[fixture.match_id] = row
            self._merge_row(as_judged_match(fixture, row, version.source), is_freshest)
            if row.score:
                self._note_award(fixture, row, version.source)
        self._note_clubs({name: team_ids[name] for row in rows for name in row.clubs}, names)

    def _note_award(self, result: Fixture, row: Result, source: str) -> None:
        """Note an awarded result. The source that gave it takes it back by giving another score."""
        awarded, match_id = self._merged.awarded, result.match_id
        if row.state is MatchState.AWARDED:
            awarded[match_id], self._awarded_by[match_id] = result, source
        elif self._awarded_by.get(match_id) == source and awarded[match_id].score != result.score:
            del awarded[match_id], self._awarded_by[match_id]

    def _report_rejected_rows(self, version: ResultsVersion, results: ResultList) -> None:
        for cause in results.left_out:
            self._report(version, cause)
        if results.premature:
            count, first = len(results.premature), results.premature[0].description
            cause = f"{count} of its scores are placeholders or came early, such as {first}"
            self._report(version, cause)

    def _one_row_each(
        self, version: ResultsVersion, rows: list[Result], team_ids: dict[str, int]
    ) -> dict[tuple[int, int], Result]:
        """Return the row for each pairing of clubs. A season has one meeting each way."""
        rows_of = defaultdict(list)
        for row in rows:
            rows_of[team_ids[row.home_team], team_ids[row.away_team]].append(row)
        chosen = {}
        for (home_id, away_id), listings in rows_of.items():
            row = max(listings, key=lambda row: (row.score is not None, row.kick_off))
            with_scores = [listing for listing in listings if listing.score]
            days = " and ".join(sorted({f"{each.kick_off:%Y-%m-%d}" for each in with_scores}))
            if home_id == away_id:
                self._report(version, f"{row.home_team} and {row.away_team} are one club")
            elif len({listing.score for listing in with_scores}) > 1:
                cause = f"{' v '.join(row.clubs)} is there twice, with two scores, on {days}"
                self._report(version, cause)
                chosen[home_id, away_id] = row._replace(score=None, xg=None, state=None)
            elif len({listing.kick_off.date() for listing in with_scores}) > 1:
                note = f"it is listed on {days}, and the last is taken"
                chosen[home_id, away_id] = row._replace(note=note)
            else:
                chosen[home_id, away_id] = row
        return chosen

    def _is_freshest(self, up_to: datetime) -> bool:
        """Whether a file is fresher than Understat's list, and as fresh as every earlier file."""
        return up_to.date() > self._understat_up_to.date() and up_to >= self._any_source_up_to

    def _as_fixture(
        self, row: Result, home_id: int, away_id: int, names: dict[int, str]
    ) -> Fixture:
        """Return the row as a fixture, under the id of its match if that is held already."""
        league, season = self._key
        if (home_id, away_id) not in self._match_id_of:
            match_id = provisional_match_id(league, season, home_id, away_id)
            while match_id in self._merged.matches:  # two hashes can be the same
                match_id -= 1
            self._match_id_of[home_id, away_id] = match_id
        home_goals, away_goals = row.score or (None, None)
        return Fixture(
            match_id=self._match_id_of[home_id, away_id],
            league=league,
            season=season,
            source_time=row.kick_off,
            home_team=names[home_id],
            away_team=names[away_id],
            home_team_id=home_id,
            away_team_id=away_id,
            home_goals=home_goals,
            away_goals=away_goals,
        )

    def _merge_row(self, new: JudgedMatch, is_freshest: bool) -> None:
        """Merge one source's row into the match."""
        matches, match_id = self._merged.matches, new.fixture.match_id
        old = matches.get(match_id)
        if new.fixture.is_played:
            by_source = self._results_by_source.setdefault(match_id, {})
            if old and old.fixture.is_played and not by_source:
                by_source[old.source] = old
            earlier = by_source.get(new.source)
            if earlier and earlier.fixture.score == new.fixture.score:
                new = replace(new, other_xg=new.other_xg or earlier.other_xg)
            by_source[new.source] = new
            matches[match_id] = settle_result(by_source)
        elif old is None:
            matches[match_id] = new
        elif not old.fixture.is_played:
            matches[match_id] = reschedule(old, new, is_freshest)

    def _without_surplus_clubs(
        self,
        version: ResultsVersion,
        rows: list[Result],
        team_ids: dict[str, int],
        held: list[Fixture],
    ) -> list[Result]:
        """Leave out the rows of any clubs beyond the season's number of them.

        Such a club is another's misspelling, or from another competition. The clubs that are held
        keep their places, and then those with the most rows.
        """
        held_clubs = {team_id: name for fixture in held for team_id, name in fixture.sides}
        size = clubs_in_season(*self._key, [*held_clubs.values(), *team_ids])
        if size is None:
            return rows
        row_counts = Counter(team_ids[name] for row in rows for name in row.clubs)
        newcomers = sorted(
            row_counts.keys() - held_clubs.keys(),
            key=lambda team_id: (-row_counts[team_id], team_id in self._clubs.new, team_id),
        )
        surplus = newcomers[max(0, size - len(held_clubs)) :]
        for team_id in surplus:
            hint = self._naming_hint(team_id, {*held_clubs, *newcomers} - set(surplus))
            name = self._clubs.names[team_id]
            self._report(version, f"{name!r} is not one of the season's {size} clubs. {hint}")
        return [row for row in rows if all(team_ids[name] not in surplus for name in row.clubs)]

    def _note_clubs(self, team_ids: dict[str, int], names: dict[int, str]) -> None:
        """Note the names that a file uses, and each club that no other source has."""
        self._merged.aliases |= {(team_id, name) for name, team_id in team_ids.items()}
        for team_id in self._clubs.new.intersection(team_ids.values()):
            hint = self._naming_hint(team_id, self._clubs.names.keys() - self._clubs.new)
            message = f"{names[team_id]!r} is loaded as a new club of {label(*self._key)}. {hint}"
            self._merged.new_clubs.setdefault(team_id, message)

    def _naming_hint(self, team_id: int, among: Iterable[int]) -> str:
        """Say how to tell us that two names are one club. It is the unknown name that is listed."""
        other_id = self._clubs.most_alike(team_id, among)
        other = "a club that is held" if other_id is None else self._clubs.names[other_id]
        if other_id in self._clubs.new and team_id not in self._clubs.new:
            return f"If {other!r} is that club, say so in the home's club_names.csv"
        return f"If it is {other}, say so in the home's club_names.csv"

    def _report(self, version: ResultsVersion, cause: str) -> None:
        self._merged.left_out[version.file].append(f"{label(*self._key)}: {cause}")


def _is_reversed(row: Result, return_match: Fixture | None) -> bool:
    """Whether a result is the held return match over again: on its day, with its score turned."""
    if return_match is None or row.score is None or return_match.score != row.score[::-1]:
        return False
    return abs((return_match.match_date - row.kick_off.date()).days) <= 1


def _with_team_ids(matches: dict[int, JudgedMatch]) -> dict[int, JudgedMatch]:
    """Give ids to the clubs of matches that came from a shot table, which has only names."""
    held_ids = {}
    for match in matches.values():
        for name, team_id in zip(match.fixture.clubs, match.fixture.team_ids, strict=True):
            if team_id is not None:
                held_ids[name] = team_id
    # A club that we ship with no real id takes Understat's, under whichever of its names.
    real_ids = {club_named(name): team_id for name, team_id in held_ids.items()}

    def team_id_of(name: str) -> int:
        club = club_named(name)
        if name in held_ids:
            return held_ids[name]
        if club is None:
            return provisional_team_id(name)
        return real_ids.get(club, club.team_id) if club.team_id < 0 else club.team_id

    with_ids = dict(matches)
    for match_id, match in matches.items():
        if None in match.fixture.team_ids:
            home_id, away_id = map(team_id_of, match.fixture.clubs)
            fixture = match.fixture._replace(home_team_id=home_id, away_team_id=away_id)
            with_ids[match_id] = replace(match, fixture=fixture)
    return with_ids
