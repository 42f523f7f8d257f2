"""Which fixture list the warehouse holds for each league-season."""

from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from etl.archive.order import arrival, fetch_time, seniority
from etl.archive.status import judge
from etl.archive.store import Archive, UnusableFileError
from etl.archive.versions import ListVersion, Version
from etl.understat.fixtures import Fixture
from etl.understat.scope import LeagueSeason

MAX_LOST_FIXTURES = 10
"""A list may lose an annulled match or two. One that loses more than a round is cut short."""
_LONGEST_DELAY = timedelta(days=7)
"""Between a match and its result at the source."""


def latest_fetched(versions: list[ListVersion]) -> ListVersion | None:
    fetched = [version for version in versions if version.stamp.fetched_at]
    return max(fetched, key=fetch_time, default=None)


def chosen_list_version(archive: Archive, key: LeagueSeason) -> ListVersion | None:
    """The source's latest, unless an imported one has more results that are too new for it."""
    while versions := archive.lists.get(key):
        latest = latest_fetched(versions)
        rivals = [version for version in versions if not version.stamp.fetched_at]
        try:
            if latest:
                archive.read_list(latest)
                rivals = [version for version in rivals if _is_ahead(archive, version, latest)]
            overruled = max((_overruled_before(archive, v) for v in rivals), default=datetime.min)
            rivals = [version for version in rivals if arrival(archive, version) >= overruled]
            most = max((version.results for version in rivals), default=0)
            tied = (version for version in rivals if version.results == most)
            return max(tied, key=partial(_list_rank, archive), default=latest)
        except UnusableFileError:
            continue
    return None


def _overruled_before(archive: Archive, version: Version) -> datetime:
    record = archive.import_of.get(version.file)
    return record.imported_at if record and record.replaces else datetime.min


def _is_ahead(archive: Archive, imported: ListVersion, fetched: ListVersion) -> bool:
    played = [(f, arrival(archive, imported)) for f in archive.read_list(imported) if f.is_played]
    return imported.results - len(taken_back(archive, fetched, played)) > fetched.results


def taken_back(
    archive: Archive, fetched: ListVersion, played: list[tuple[Fixture, datetime]]
) -> set[int]:
    """Of these results, each with the time it came here, those that a newer list does not have.

    A list that lacks many has fallen behind, and takes none back.
    """
    if not (day := fetched.stamp.fetched_on):
        return set()
    listed = {fixture.match_id: fixture.is_played for fixture in archive.read_list(fetched)}
    ids = {
        fixture.match_id
        for fixture, came_at in played
        if not listed.get(fixture.match_id, not fetched.is_whole)
        and day >= fixture.match_date + (came_at > fetch_time(fetched)) * _LONGEST_DELAY
    }
    return ids if len(ids) <= MAX_LOST_FIXTURES else set()


def chosen_list(archive: Archive, key: LeagueSeason) -> list[Fixture]:
    """A league-season's fixtures.

    An imported list may be a part, such as one club's, so other imported ones fill its gaps.
    """
    if not (chosen := chosen_list_version(archive, key)):
        return []
    fixtures = list(archive.read_list(chosen))
    others = [] if chosen.stamp.fetched_at else [v for v in archive.lists[key] if v is not chosen]
    for other in sorted(others, key=lambda v: (-v.results, arrival(archive, v))):
        held = {name for fixture in fixtures for name in (fixture.match_id, fixture.clubs)}
        with suppress(UnusableFileError):
            fixtures += [f for f in archive.read_list(other) if not {f.match_id, f.clubs} & held]
    return fixtures


def _list_rank(archive: Archive, version: ListVersion) -> tuple[object, ...]:
    """Imports carry no date, but a revised match has higher shot ids, and a later list fits it."""
    fixtures = archive.read_list(version)
    newest = (
        (f, max(versions, key=lambda v: v.tally.newest_id))
        for f in fixtures
        if f.is_played and (versions := archive.matches.get(f.match_id))
    )
    agreeing = sum(judge(archive.shot_ids, *pair).is_reliable for pair in newest)
    with_pressing = sum(f.home_ppda is not None for f in fixtures)
    return agreeing, len(fixtures), with_pressing, seniority(archive, version)


def all_listed(archive: Archive) -> dict[int, Fixture]:
    # Fetched lists go last, so that they correct an import filed under the wrong league.
    keys = sorted(archive.lists, key=lambda key: (bool(latest_fetched(archive.lists[key])), key))
    return {fixture.match_id: fixture for key in keys for fixture in chosen_list(archive, key)}
