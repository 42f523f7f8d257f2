"""Which version of each list and match the warehouse holds, by the rules in docs/importing.md."""

from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from functools import partial

from etl.archive.joins import join, join_imported_parts
from etl.archive.status import Choice, judge, without_shots
from etl.archive.store import Archive, UnusableFileError
from etl.archive.versions import ListVersion, MatchVersion, Version
from etl.understat.fixtures import Fixture
from etl.understat.scope import LeagueSeason

MAX_LOST_FIXTURES = 10
"""A list may lose an annulled match or two. One that loses more than a round is cut short."""
_LONGEST_DELAY = timedelta(days=7)
"""Between a match and its result at the source."""


def latest_fetched(versions: list[ListVersion]) -> ListVersion | None:
    fetched = [version for version in versions if version.stamp.fetched_at]
    return max(fetched, key=_fetch_time, default=None)


def _fetch_time(version: Version) -> datetime:
    return version.stamp.fetched_at or datetime.min


def chosen_list_version(archive: Archive, key: LeagueSeason) -> ListVersion | None:
    """The source's latest, unless an imported one has more results that are too new for it."""
    while versions := archive.lists.get(key):
        latest = latest_fetched(versions)
        rivals = [version for version in versions if not version.stamp.fetched_at]
        try:
            if latest:
                archive.read_list(latest)
                rivals = [version for version in rivals if _is_ahead(archive, version, latest)]
            most = max((version.results for version in rivals), default=0)
            tied = (version for version in rivals if version.results == most)
            return max(tied, key=partial(_list_rank, archive), default=latest)
        except UnusableFileError:
            continue
    return None


def _is_ahead(archive: Archive, imported: ListVersion, fetched: ListVersion) -> bool:
    played = [(f, _arrival(archive, imported)) for f in archive.read_list(imported) if f.is_played]
    return imported.results - len(_taken_back(archive, fetched, played)) > fetched.results


def _taken_back(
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
        for fixture, arrival in played
        if not listed.get(fixture.match_id, not fetched.is_whole)
        and day >= fixture.match_date + (arrival > _fetch_time(fetched)) * _LONGEST_DELAY
    }
    return ids if len(ids) <= MAX_LOST_FIXTURES else set()


def chosen_list(archive: Archive, key: LeagueSeason) -> list[Fixture]:
    version = chosen_list_version(archive, key)
    return archive.read_list(version) if version else []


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
    return agreeing, len(fixtures), with_pressing, _seniority(archive, version)


def _seniority(archive: Archive, version: Version) -> int:
    """Higher for what was imported earlier. It decides between versions that are as good."""
    record = archive.import_of.get(version.file)
    return -record.import_id if record else 0


def choose(archive: Archive, match_id: int, listed: Fixture | None) -> Choice | None:
    def judged(version: MatchVersion | None) -> list[Choice]:
        # A list that is older than the match's shots still has it as unplayed.
        fixture = listed if listed and listed.is_played else version and version.implied
        return [judge(archive.shot_ids, fixture, version)] if fixture and version else []

    choices = [c for version in archive.matches.get(match_id, ()) for c in judged(version)]
    if len(choices) > 1:
        return _choose_among(archive, choices, judged)
    return choices[0] if choices else listed and without_shots(listed)


def _choose_among(
    archive: Archive, choices: list[Choice], judged: Callable[[MatchVersion | None], list[Choice]]
) -> Choice:
    """An import made with --replace overrules whatever had come before it."""
    rank = partial(_version_rank, archive)

    def best(pool: list[Choice]) -> Choice:
        pool = sorted(pool, key=rank)
        if not pool[-1].is_reliable:
            pool += judged(join_imported_parts(archive, [choice.held for choice in pool]))
        return max(pool, key=rank)

    pool: list[Choice] = []
    for new in sorted(choices, key=lambda choice: _arrival(archive, choice.held)):
        record = archive.import_of.get(new.held.file)
        if not (pool and record and record.replaces):
            pool.append(new)
        elif (old := best(pool)).held.tally.ids & new.held.tally.ids:
            is_all_new = old.held.tally.ids <= new.held.tally.ids and not old.held.tally.has_line_up
            pool = [new] if is_all_new else judged(join(archive, [old.held, new.held])) or [new]
        else:
            pool = [new] if new.is_reliable else [old, new]
    return best(pool)


def _arrival(archive: Archive, version: Version) -> datetime:
    record = archive.import_of.get(version.file)
    return record.imported_at if record else _fetch_time(version)


def _version_rank(archive: Archive, choice: Choice) -> tuple[object, ...]:
    version, held = choice.held, choice.held.tally
    return (
        choice.status.rank,
        held.has_line_up,
        _fetch_time(version),
        # Of two whole versions the later is the revision, even when it has fewer shots.
        0 if choice.is_reliable else sum(held.shots),
        held.newest_id,
        version.stamp.origin == "mirror",
        held.digits,
        _seniority(archive, version),
        version.file,  # only between imports of format 1, which kept no order
    )


def all_listed(archive: Archive) -> dict[int, Fixture]:
    # Fetched lists go last, so that they correct an import filed under the wrong league.
    keys = sorted(archive.lists, key=lambda key: (bool(latest_fetched(archive.lists[key])), key))
    return {fixture.match_id: fixture for key in keys for fixture in chosen_list(archive, key)}


def choose_all(archive: Archive, given_up: Collection[str] = ()) -> dict[int, Choice]:
    """`given_up` has the `listing_key` of each match that the source would not give."""
    listed = all_listed(archive)
    choices = {
        match_id: choice
        for match_id in sorted(listed.keys() | archive.matches.keys())
        if (choice := choose(archive, match_id, listed.get(match_id)))
    }
    unlisted = defaultdict(list)
    for match_id, (fixture, version, *_) in choices.items():
        if version and not (match_id in listed and listed[match_id].is_played):
            unlisted[fixture.league, fixture.season].append((fixture, _arrival(archive, version)))
        elif not version and fixture.listing_key in given_up:
            choices[match_id] = without_shots(fixture, is_given_up=True)
    for key, played in unlisted.items():
        chosen = chosen_list_version(archive, key)
        for match_id in _taken_back(archive, chosen, played) if chosen else ():
            del choices[match_id]
            if match_id in listed:
                choices[match_id] = without_shots(listed[match_id])
    return choices
