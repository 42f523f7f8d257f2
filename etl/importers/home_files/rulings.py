"""Applying points deductions, awarded matches and play-offs: those that we ship, and the user's."""

import logging
from collections import defaultdict
from dataclasses import replace
from datetime import date, datetime, time
from pathlib import Path
from typing import Any, NamedTuple

from etl import understat
from etl.archive.merging import Merged
from etl.archive.status import JudgedMatch, Status
from etl.errors import EtlError
from etl.importers.home_files.rulings_file import Ruling, read_rulings
from etl.results.dating import is_in_season
from etl.understat.clubs import club_named, name_key, shipped_clubs
from etl.understat.fixtures import Fixture
from etl.understat.ids import provisional_match_id
from etl.understat.scope import LeagueSeason, label

log = logging.getLogger(__name__)

_SHIPPED = Path(understat.__file__).with_name("rulings.csv")
_MIDDAY = time(12)


class _Placed(NamedTuple):
    """A ruling with the club and match that it is about."""

    ruling: Ruling
    team_id: int | None
    match: Fixture | None = None

    @property
    def override_key(self) -> object:
        """The match or penalty that it is about. The user's ruling on that replaces ours."""
        if self.match:
            return self.match.match_id
        return self.ruling.kind, self.team_id, self.ruling.season, self.ruling.ruled_on

    def as_row(self) -> dict[str, Any]:
        row = self.ruling._asdict()
        del row["home_team"], row["away_team"], row["match_date"]
        match_id = self.match.match_id if self.match else self.ruling.match_id
        return row | {"team_id": self.team_id, "match_id": match_id}


class _MisfitError(Exception):
    """A ruling does not fit the clubs and matches of its season."""


def apply_rulings(own_file: Path, merged: Merged) -> tuple[Merged, list[dict[str, Any]]]:
    """Give each awarded match a result if it has none. Also return the rows of `rulings`."""
    seasons = defaultdict(list)
    for held in merged.matches.values():
        seasons[held.fixture.key].append(held.fixture)
    shipped, own = (_place_all(file, seasons, merged.aliases) for file in (_SHIPPED, own_file))
    placed = [each for group in (shipped | own).values() for each in group]
    for match_id, fixture in merged.awarded.items():
        if match_id not in shipped | own and fixture.home_goals != fixture.away_goals:
            placed.append(_as_ruling(fixture))
    matches, rows = dict(merged.matches), []
    for each in placed:
        match = each.match
        is_due = match and (
            each.override_key in own or _results_have_reached(seasons[match.key], match)
        )
        if match and is_due and not match.is_played:
            matches[match.match_id] = _with_the_awarded_score(match, each.ruling)
        if match is None or match.match_id in matches:
            rows.append(each.as_row())
    return replace(merged, matches=matches), rows


def _results_have_reached(season: list[Fixture], match: Fixture) -> bool:
    """Whether the season's results have come as far as this match. A shipped ruling waits for that.

    They have if a match of its day or later has a result, or if it is listed and all before it do.
    """
    others = [fixture for fixture in season if fixture.match_id != match.match_id]
    if any(other.is_played and other.match_date >= match.match_date for other in others):
        return True
    is_listed = len(others) < len(season)
    return is_listed and all(f.is_played or f.match_date >= match.match_date for f in others)


def _with_the_awarded_score(fixture: Fixture, ruling: Ruling) -> JudgedMatch:
    fixture = fixture._replace(home_goals=ruling.home_goals, away_goals=ruling.away_goals)
    note = "no source has a result, and this is the awarded one"
    return JudgedMatch(fixture, None, Status.RESULT_ONLY, note, "ruling", is_awarded=True)


def _as_ruling(awarded: Fixture) -> _Placed:
    """Return a ruling for a match that a file of results gives as awarded."""
    home, away = awarded.sides
    team_id, team = home if (awarded.home_goals or 0) > (awarded.away_goals or 0) else away
    ruling = Ruling(*awarded.key, "awarded", team)
    ruling = ruling._replace(home_goals=awarded.home_goals, away_goals=awarded.away_goals)
    return _Placed(ruling, team_id, awarded)


def _place_all(
    file: Path, seasons: dict[LeagueSeason, list[Fixture]], aliases: set[tuple[int, str]]
) -> dict[object, list[_Placed]]:
    """Place a file's rulings on the seasons that are held, and group them by `override_key`."""
    by_key: dict[object, list[_Placed]] = {}
    for line, ruling in read_rulings(file):
        fixtures = seasons.get((ruling.league, ruling.season))
        if not fixtures:
            if file != _SHIPPED:
                season = label(ruling.league, ruling.season)
                log.warning("%s, line %s is not used, since %s is not held.", file, line, season)
            continue
        try:
            placed = _place(ruling, fixtures, _ids_by_name(fixtures, aliases))
            # Only with deductions can one club have two rulings on one day.
            if placed.override_key in by_key and ruling.kind != "deduction":
                raise _MisfitError("an earlier line rules on the same match")
        except _MisfitError as error:
            if file == _SHIPPED:
                continue  # only a part of that season is held
            raise EtlError(
                f"{file}, line {line}: {error}. Put that right, and run again."
            ) from None
        by_key.setdefault(placed.override_key, []).append(placed)
    return by_key


def _place(ruling: Ruling, fixtures: list[Fixture], clubs: dict[str, int]) -> _Placed:
    season = label(ruling.league, ruling.season)
    team_id = clubs.get(name_key(ruling.team or ""))
    if ruling.team and team_id is None:
        raise _MisfitError(f"no club of {season} is called {ruling.team!r}")
    if ruling.kind != "awarded":
        return _Placed(ruling, team_id)
    day = ruling.match_date
    if day and not is_in_season(datetime.combine(day, _MIDDAY), ruling.league, ruling.season):
        raise _MisfitError(f"{day} is outside {season}")
    match = _awarded_match(ruling, clubs, fixtures)
    if match is None or team_id not in (None, *match.team_ids):
        named = ruling.match_id or f"{ruling.home_team} v {ruling.away_team}"
        lack = f"{ruling.team} have no" if ruling.team else "there is no"
        advice = "For one that no source lists, give home_team, away_team and match_date"
        raise _MisfitError(f"{lack} match {named} in {season}. {advice}")
    home_lead = (ruling.home_goals or 0) - (ruling.away_goals or 0)
    if team_id is None and home_lead:
        raise _MisfitError("this ruling needs a value for team, since its score is not a draw")
    if (home_lead if team_id == match.home_team_id else -home_lead) < 0:
        raise _MisfitError(
            f"the team is the match's winner, but the score has {ruling.team} losing"
        )
    return _Placed(ruling, team_id, match if match.is_played else _dated(match, ruling))


def _dated(unplayed: Fixture, ruling: Ruling) -> Fixture:
    """Date a match that has no result. It was over by the day of the ruling, at the latest."""
    day = ruling.match_date or min(unplayed.match_date, ruling.ruled_on or date.max)
    if day > date.today():
        raise _MisfitError(f"the match is dated {day}, which has not come yet. Give ruled_on")
    if day == unplayed.match_date:
        return unplayed
    return unplayed._replace(source_time=datetime.combine(day, _MIDDAY))


def _ids_by_name(fixtures: list[Fixture], aliases: set[tuple[int, str]]) -> dict[str, int]:
    """Return the id of each of a season's clubs, under the key of every name that it has."""
    held = {team_id: name for fixture in fixtures for team_id, name in fixture.sides}
    names = [(team_id, alias) for team_id, alias in sorted(aliases) if team_id in held]
    shipped = {club.team_id: club for club in shipped_clubs()}
    for team_id, held_name in held.items():
        if club := shipped.get(team_id) or club_named(held_name):
            names += [(team_id, name) for name in (club.name, *club.other_names)]
    return {name_key(name): team_id for team_id, name in [*names, *held.items()]}


def _awarded_match(
    ruling: Ruling, clubs: dict[str, int], fixtures: list[Fixture]
) -> Fixture | None:
    """Find the match by its id, by the provisional id that it once had, or by its clubs.

    One that is not held is made, if the ruling has its clubs and its day.
    """
    for fixture in fixtures:
        earlier_id = provisional_match_id(*fixture.key, *fixture.team_ids)
        if ruling.match_id in (fixture.match_id, earlier_id):
            return fixture
    home_id, away_id = (clubs.get(name_key(n or "")) for n in (ruling.home_team, ruling.away_team))
    for fixture in fixtures:
        if fixture.team_ids == (home_id, away_id):
            return fixture
    if home_id is None or away_id is None or home_id == away_id or ruling.match_date is None:
        return None
    names = {team_id: name for fixture in fixtures for team_id, name in fixture.sides}
    return Fixture(
        match_id=provisional_match_id(ruling.league, ruling.season, home_id, away_id),
        league=ruling.league,
        season=ruling.season,
        source_time=datetime.combine(ruling.match_date, _MIDDAY),
        home_team=names[home_id],
        away_team=names[away_id],
        home_team_id=home_id,
        away_team_id=away_id,
        home_goals=None,
        away_goals=None,
    )
