"""Which of Understat's fixture lists the warehouse holds for each league-season."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar

from etl.archive.status import judge_against_fixture
from etl.archive.store import Archive, UnusableFileError
from etl.archive.versions import ListVersion, ResultsVersion, fetch_time
from etl.understat.fixtures import Fixture
from etl.understat.scope import LeagueSeason

V = TypeVar("V", ListVersion, ResultsVersion)

MAX_LOST_FIXTURES = 10
"""A list may lose an annulled match or two. One that loses more than a round is cut short."""
_LONGEST_DELAY = timedelta(days=7)
"""The longest that the site takes to list a match's result."""


def latest_fetched(versions: Sequence[V]) -> V | None:
    fetched = [version for version in versions if version.stamp.fetched_at]
    return max(fetched, key=fetch_time, default=None)


def all_listed(archive: Archive) -> dict[int, Fixture]:
    """Return the fixtures of every season's chosen list, by match id."""
    # Fetched lists go last, so that they correct an import that was filed under the wrong league.
    keys = sorted(archive.lists, key=lambda key: (bool(latest_fetched(archive.lists[key])), key))
    return {fixture.match_id: fixture for key in keys for fixture in chosen_list(archive, key)}


def chosen_list(archive: Archive, key: LeagueSeason) -> list[Fixture]:
    """Return a league-season's fixtures.

    An imported list may be a part, such as one club's, so the other imported ones fill its gaps.
    """
    chosen = chosen_list_version(archive, key)
    if chosen is None:
        return []
    fixtures = list(archive.read_list(chosen))
    if chosen.stamp.fetched_at:
        return fixtures
    others = [version for version in archive.lists[key] if version is not chosen]
    for other in sorted(others, key=lambda version: (-version.results, archive.arrival(version))):
        ids, pairings = {f.match_id for f in fixtures}, {f.clubs for f in fixtures}
        with suppress(UnusableFileError):
            for fixture in archive.read_list(other):
                if fixture.match_id not in ids and fixture.clubs not in pairings:
                    fixtures.append(fixture)
    return fixtures


def chosen_list_version(archive: Archive, key: LeagueSeason) -> ListVersion | None:
    """Return the site's latest list, unless an imported one has results that are too new for it."""
    while archive.lists.get(key):
        # A file that turns out to be damaged leaves the archive, and the choice is made again.
        with suppress(UnusableFileError):
            return _choose(archive, archive.lists[key])
    return None


def _choose(archive: Archive, versions: list[ListVersion]) -> ListVersion | None:
    fetched = latest_fetched(versions)
    imported = [version for version in versions if not version.stamp.fetched_at]
    if fetched:
        archive.read_list(fetched)  # to find out now whether it can be read
        imported = [version for version in imported if _is_ahead(archive, version, fetched)]
    imported = not_overruled(archive, imported)
    if not imported:
        return fetched
    most_results = max(version.results for version in imported)
    fullest = [version for version in imported if version.results == most_results]
    return max(fullest, key=partial(_rank, archive))


def not_overruled(archive: Archive, imported: list[ListVersion]) -> list[ListVersion]:
    """Return the lists that did not come before one that was imported with --replace."""
    replacements = [archive.arrival(v) for v in imported if archive.came_with_replace(v)]
    since = max(replacements, default=datetime.min)
    return [version for version in imported if archive.arrival(version) >= since]


def _is_ahead(archive: Archive, imported: ListVersion, fetched: ListVersion) -> bool:
    """Whether the imported list has more results than the fetched one, beyond retracted ones."""
    arrival = archive.arrival(imported)
    results = [(fixture, arrival) for fixture in archive.read_list(imported) if fixture.is_played]
    return imported.results - len(retracted_results(archive, fetched, results)) > fetched.results


def retracted_results(
    archive: Archive, fetched: ListVersion, results: list[tuple[Fixture, datetime]]
) -> set[int]:
    """Return the ids of the results that the site has since retracted, going by a fetched list.

    Each result comes with the time at which it reached the archive. A list that lacks many
    results has fallen behind, and retracts none.
    """
    fetched_on = fetched.stamp.fetched_on
    if fetched_on is None:
        return set()
    is_played = {fixture.match_id: fixture.is_played for fixture in archive.read_list(fetched)}
    retracted = set()
    for fixture, arrival in results:
        if is_played.get(fixture.match_id):
            continue
        if fixture.match_id not in is_played and not fetched.is_whole:
            continue  # it may be one of the list's rows that could not be read
        due_on = fixture.match_date
        if arrival > fetch_time(fetched):
            due_on += _LONGEST_DELAY  # the list is the older, and may not have had the result yet
        if fetched_on >= due_on:
            retracted.add(fixture.match_id)
    return retracted if len(retracted) <= MAX_LOST_FIXTURES else set()


def _rank(archive: Archive, version: ListVersion) -> tuple[object, ...]:
    """Return what imported lists with as many results are compared by. Higher is better.

    Imports carry no date, but the later list is the one that fits the matches' newest shots.
    """
    fixtures, agreeing = archive.read_list(version), 0
    for fixture in fixtures:
        if fixture.is_played and (versions := archive.matches.get(fixture.match_id)):
            newest = max(versions, key=lambda match: match.tally.newest_id)
            agreeing += judge_against_fixture(newest, fixture, archive.shot_ids).is_reliable
    with_pressing = sum(fixture.home_ppda is not None for fixture in fixtures)
    earliness = datetime.max - archive.arrival(version)
    return agreeing, len(fixtures), with_pressing, earliness
