"""Which version of each match the warehouse holds.

An import with --replace overrules what came before it. Among the rest, `_rank` decides.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from functools import partial

from etl.archive.joins import join, join_imported_parts
from etl.archive.list_choice import all_listed, chosen_list_version, retracted_results
from etl.archive.status import JudgedMatch, judge_against_fixture, without_shots
from etl.archive.store import Archive
from etl.archive.versions import MatchVersion, fetch_time
from etl.understat.fixtures import Fixture
from etl.understat.scope import LeagueSeason


def choose_all(archive: Archive, given_up: Collection[str] = ()) -> dict[int, JudgedMatch]:
    """Return every match that Understat's data has, by id, with its chosen version and status.

    `given_up` has the `listing_key` of each match that the site would not give.
    """
    listed, matches = all_listed(archive), {}
    for match_id in sorted(listed.keys() | archive.matches.keys()):
        match = choose(archive, archive.matches.get(match_id, []), listed.get(match_id))
        if match is None:
            continue
        if match.version is None and match.fixture.listing_key in given_up:
            match = without_shots(match.fixture, is_given_up=True)
        matches[match_id] = match
    for match_id in _retracted_matches(archive, matches, listed):
        if match_id in listed:
            matches[match_id] = without_shots(listed[match_id])
        else:
            del matches[match_id]
    return matches


def chosen_by_season(archive: Archive) -> dict[LeagueSeason, list[JudgedMatch]]:
    """Group `choose_all` by season. A season that is not held gives an empty list."""
    seasons = defaultdict(list)
    for match in choose_all(archive).values():
        seasons[match.fixture.key].append(match)
    return seasons


def _retracted_matches(
    archive: Archive, matches: dict[int, JudgedMatch], listed: dict[int, Fixture]
) -> set[int]:
    """Return the ids of the matches with shots whose result the site has since retracted."""
    not_listed_as_played = defaultdict(list)
    for match_id, match in matches.items():
        if match.version and not (match_id in listed and listed[match_id].is_played):
            arrival = archive.arrival(match.version)
            not_listed_as_played[match.fixture.key].append((match.fixture, arrival))
    retracted = set()
    for key, results in not_listed_as_played.items():
        if fixture_list := chosen_list_version(archive, key):
            retracted |= retracted_results(archive, fixture_list, results)
    return retracted


def choose(
    archive: Archive, versions: list[MatchVersion], listed: Fixture | None
) -> JudgedMatch | None:
    """Choose among one match's versions. `listed` is the match in a fixture list, if one has it."""
    candidates = []
    for version in sorted(versions, key=archive.arrival):
        if not version.is_only_a_match_row and (match := judge_version(archive, version, listed)):
            candidates.append(match)
    if not candidates:
        match_rows = [version.implied for version in versions if version.is_only_a_match_row]
        fixture = listed or next(reversed(match_rows), None)
        return without_shots(fixture) if fixture else None
    if len(candidates) == 1:
        return candidates[0]
    best = _best(archive, _not_overruled(archive, candidates, listed), listed)
    league = _league_last_imported(archive, candidates)
    return replace(best, fixture=best.fixture._replace(league=league))


def _league_last_imported(archive: Archive, candidates: list[JudgedMatch]) -> str:
    """Importing a match again is how a user corrects the league of clubs that we do not know."""
    last = max(candidates, key=lambda match: archive.last_import_time(match.required_version))
    return last.fixture.league


def judge_version(
    archive: Archive, version: MatchVersion, listed: Fixture | None
) -> JudgedMatch | None:
    """Judge a version against the best statement of its match's score and xG that is held.

    Return None if there is no such statement, as for an empty match that no list has.
    """
    if listed and listed.is_played:  # a list that is older than the match has it as unplayed
        fixture: Fixture | None = listed
    else:
        fixture = _match_row_for(archive, version) or version.implied
    return judge_against_fixture(version, fixture, archive.shot_ids) if fixture else None


def _match_row_for(archive: Archive, version: MatchVersion) -> Fixture | None:
    """Return the version's own match row, or else the latest one that came with the same shots.

    A revision replaces every shot id, and the match row of the old shots says nothing about it.
    """
    if version.has_listed_xg:
        return version.implied
    others = [other for other in archive.matches.get(version.match_id, ()) if other.has_listed_xg]
    for other in sorted(others, key=archive.arrival, reverse=True):
        if other.is_only_a_match_row or other.tally.ids & version.tally.ids:
            return other.implied
    return None


def _not_overruled(
    archive: Archive, candidates: list[JudgedMatch], listed: Fixture | None
) -> list[JudgedMatch]:
    """Apply each import that was made with --replace to the candidates that came before it."""
    remaining: list[JudgedMatch] = []
    for match in candidates:
        if remaining and archive.came_with_replace(match.required_version):
            remaining = _replace(archive, _best(archive, remaining, listed), match, listed)
        else:
            remaining.append(match)
    return remaining


def _replace(
    archive: Archive, old: JudgedMatch, new: JudgedMatch, listed: Fixture | None
) -> list[JudgedMatch]:
    """Return the candidates that are left when `new` is imported with --replace over `old`."""
    old_tally, new_tally = old.required_version.tally, new.required_version.tally
    if old_tally.ids.isdisjoint(new_tally.ids):
        # They share no shot. A part must not displace a whole, so only a whole one overrules.
        return [new] if new.is_reliable else [old, new]
    keeps_old_line_up = old_tally.has_line_up and not new_tally.has_line_up
    if old_tally.ids <= new_tally.ids and not keeps_old_line_up:
        return [new]
    joined = join(archive, [old.required_version, new.required_version])
    if joined is None:
        return [new]
    return [judge_version(archive, joined, listed) or new]


def _best(archive: Archive, candidates: list[JudgedMatch], listed: Fixture | None) -> JudgedMatch:
    """Return the best candidate. If none is reliable, their join is a candidate too."""
    rank = partial(_rank, archive)
    ranked = sorted(candidates, key=rank)
    if not ranked[-1].is_reliable:
        joined = join_imported_parts(archive, [match.required_version for match in ranked])
        if joined and (match := judge_version(archive, joined, listed)):
            ranked.append(match)
    return max(ranked, key=rank)


def _rank(archive: Archive, match: JudgedMatch) -> tuple[object, ...]:
    """Return what versions are compared by, in order. Higher is better."""
    version = match.required_version
    # Of two whole versions the later is the revision, even when it has fewer shots.
    shots_if_faulty = 0 if match.is_reliable else sum(version.tally.shots)
    return (
        match.status.rank,
        version.tally.has_line_up,
        fetch_time(version),
        shots_if_faulty,
        version.tally.newest_id,
        version.stamp.origin == "mirror",
        version.tally.digits,
        datetime.max - archive.arrival(version),  # the earlier wins
        version.files,  # only between files of one import, which have been found to agree
    )
