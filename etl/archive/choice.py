"""Which version of each match the warehouse holds, by the rules in docs/importing.md."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial

from etl.archive.joins import join, join_imported_parts
from etl.archive.lists import all_listed, chosen_list_version, taken_back
from etl.archive.order import arrival, fetch_time, seniority
from etl.archive.status import Choice, judge, without_shots
from etl.archive.store import Archive
from etl.archive.versions import MatchVersion
from etl.understat.fixtures import Fixture


def judged(archive: Archive, listed: Fixture | None, version: MatchVersion | None) -> Choice | None:
    if version is None:
        return None
    fixture = _fixture_to_judge_by(archive, listed, version)
    return judge(archive.shot_ids, fixture, version) if fixture else None


def _fixture_to_judge_by(
    archive: Archive, listed: Fixture | None, version: MatchVersion
) -> Fixture | None:
    """Return the best statement of the score and xG that this version's shots should make."""
    # A list that is older than the match's shots still has it as unplayed.
    if listed and listed.is_played:
        return listed
    if not version.has_match_row:
        for other in archive.matches.get(version.match_id, ()):
            # A revision replaces every shot id, and the old match row says nothing about it.
            if other.has_match_row and (
                other.is_only_a_match_row or other.tally.ids & version.tally.ids
            ):
                return other.implied
    return version.implied


def choose(archive: Archive, match_id: int, listed: Fixture | None) -> Choice | None:
    return choose_among(archive, archive.matches.get(match_id, []), listed)


def choose_among(
    archive: Archive, versions: list[MatchVersion], listed: Fixture | None
) -> Choice | None:
    bare_rows = [version.implied for version in versions if version.is_only_a_match_row]
    versions = [version for version in versions if not version.is_only_a_match_row]
    choices = [choice for version in versions if (choice := judged(archive, listed, version))]
    if len(choices) > 1:
        best = _best(archive, choices, listed)
        # For clubs that we do not know, the latest import's word on the league stands.
        last = max(choices, key=lambda choice: archive.last_import_of.get(choice.held.file, 0))
        return best._replace(fixture=best.fixture._replace(league=last.fixture.league))
    if choices:
        return choices[0]
    fixture = listed or next(iter(bare_rows), None)
    return without_shots(fixture) if fixture else None


def _best(archive: Archive, choices: list[Choice], listed: Fixture | None) -> Choice:
    """An import made with --replace overrules whatever had come before it."""
    rank = partial(_version_rank, archive)

    def best(pool: list[Choice]) -> Choice:
        pool = sorted(pool, key=rank)
        if not pool[-1].is_reliable:
            joined = join_imported_parts(archive, [choice.held for choice in pool])
            pool += filter(None, [judged(archive, listed, joined)])
        return max(pool, key=rank)

    pool: list[Choice] = []
    for new in sorted(choices, key=lambda choice: arrival(archive, choice.held)):
        record = archive.import_of.get(new.held.file)
        if not (pool and record and record.replaces):
            pool.append(new)
        elif (old := best(pool)).held.tally.ids & new.held.tally.ids:
            is_all_new = old.held.tally.ids <= new.held.tally.ids and not old.held.tally.has_line_up
            joined = None if is_all_new else join(archive, [old.held, new.held])
            pool = [judged(archive, listed, joined) or new]
        else:
            pool = [new] if new.is_reliable else [old, new]
    return best(pool)


def _version_rank(archive: Archive, choice: Choice) -> tuple[object, ...]:
    version, held = choice.held, choice.held.tally
    return (
        choice.status.rank,
        held.has_line_up,
        fetch_time(version),
        # Of two whole versions the later is the revision, even when it has fewer shots.
        0 if choice.is_reliable else sum(held.shots),
        held.newest_id,
        version.stamp.origin == "mirror",
        held.digits,
        seniority(archive, version),
        version.file,  # only between imports of format 1, which kept no order
    )


def choose_all(archive: Archive, given_up: Collection[str] = ()) -> dict[int, Choice]:
    """The version and status of every match.

    `given_up` has the `listing_key` of each match that the source would not give.
    """
    listed = all_listed(archive)
    choices = {
        match_id: choice
        for match_id in sorted(listed.keys() | archive.matches.keys())
        if (choice := choose(archive, match_id, listed.get(match_id)))
    }
    unlisted = defaultdict(list)
    for match_id, (fixture, version, *_) in choices.items():
        if version and not (match_id in listed and listed[match_id].is_played):
            unlisted[fixture.league, fixture.season].append((fixture, arrival(archive, version)))
        elif not version and fixture.listing_key in given_up:
            choices[match_id] = without_shots(fixture, is_given_up=True)
    for key, played in unlisted.items():
        chosen = chosen_list_version(archive, key)
        for match_id in taken_back(archive, chosen, played) if chosen else ():
            del choices[match_id]
            if match_id in listed:
                choices[match_id] = without_shots(listed[match_id])
    return choices
