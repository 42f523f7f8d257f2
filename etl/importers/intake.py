"""An import: each file goes into the archive whole, or not at all."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from etl.archive import envelope
from etl.archive.choice import choose_all
from etl.archive.envelope import Stamp
from etl.archive.store import Archive, ListVersion, MatchVersion, list_version, match_version
from etl.errors import BadPayloadError
from etl.importers import files
from etl.importers.found import Found, FoundMatch, RefusedError, UnrelatedError
from etl.importers.placing import Hint, Known, UnplacedError
from etl.importers.reader import read_file
from etl.importers.shot_table import as_match
from etl.progress import Tracker
from etl.understat.fixtures import Fixture, listed_fixtures
from etl.understat.payloads import MATCH, Shot, all_shots

_WIDEST_ID_SPAN = 150
"""Ids further apart than this belong to different revisions of a match."""


@dataclass
class Outcome:
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    faulty: int = 0
    new_lists: int = 0
    held_lists: int = 0
    refused: dict[Path, str] = field(default_factory=dict)
    skipped: dict[Path, str] = field(default_factory=dict)
    novelties: set[str] = field(default_factory=set)

    @property
    def is_empty(self) -> bool:
        return not any((self.added, self.replaced, self.unchanged, self.new_lists, self.held_lists))


class Intake:
    def __init__(self, archive: Archive, given: Hint) -> None:
        self._archive, self._given = archive, given
        self._known = Known(archive)
        self._touched: set[int] = set()
        self._outcome = Outcome()

    def take(self, paths: Iterable[Path], track: Tracker) -> Outcome:
        before = choose_all(self._archive)
        waiting, title = files.walk(paths), "Reading files"
        while waiting:
            with track(title, len(waiting)) as step:
                unplaced = {}
                for path, is_named in waiting.items():
                    if not self._take_file(path, is_named):
                        unplaced[path] = is_named
                    step()
            waiting = unplaced if len(unplaced) < len(waiting) else {}
            title = "Reading again files that others may have placed"
        after = choose_all(self._archive)
        if [
            i
            for i in sorted(self._touched)
            if i in after and not after[i].is_reliable and self._join(i)
        ]:
            after = choose_all(self._archive)

        outcome = self._outcome
        for match_id in self._touched & after.keys():
            old, new = before.get(match_id), after[match_id]
            outcome.faulty += not new.is_reliable
            if not (old and old.version):
                outcome.added += 1
            elif old.version is new.version:
                outcome.unchanged += 1
            else:
                outcome.replaced += 1
        return outcome

    def _take_file(self, path: Path, is_named: bool) -> bool:
        """False if it is worth trying again after the other files."""
        named, outcome = Hint.in_name(path), self._outcome
        try:
            self._store(read_file(path, self._given.season or named.season), named)
            outcome.refused.pop(path, None)
        except (RefusedError, BadPayloadError) as error:
            outcome.refused[path] = str(error)
            return not isinstance(error, UnplacedError)
        except UnrelatedError as error:
            (outcome.refused if is_named else outcome.skipped)[path] = str(error)
        return True

    def _store(self, found: Found, named: Hint) -> None:
        lists: list[tuple[ListVersion, bytes, list[Fixture]]] = []
        for listed in found.lists:
            key = self._known.place_list(listed, self._given, named)
            stamp, fixtures = listed.stamp or Stamp(*key), listed_fixtures(listed.parsed, *key)
            file = envelope.file_name(stamp, listed.payload)
            lists.append((list_version(file, stamp, fixtures), listed.payload, fixtures))
        leagues = self._known.place_matches(found.matches, self._given, named)
        versions = [*map(_version, found.matches, leagues)]
        for match in found.matches:
            self._archive.shot_ids.refuse_clash(match.match_id, match.tally.id_runs)

        # Nothing can refuse the file from here on.
        for version, payload, fixtures in lists:
            is_held = version.file in self._archive.files
            self._outcome.held_lists += is_held
            self._outcome.new_lists += not is_held
            self._archive.add(version, payload)
            self._known.learn(fixtures)
        for match, held in zip(found.matches, versions, strict=True):
            self._archive.add(held, match.payload)
            self._touched.add(match.match_id)
        self._known.learn([held.implied for held in versions if held.implied])
        self._outcome.novelties |= found.novelties

    def _join(self, match_id: int) -> bool:
        """Parts of one match from several files, such as each club's own, may make a whole."""
        held = self._archive.matches[match_id]
        parts = sorted(
            (v for v in held if v.implied and not v.stamp.fetched_at), key=lambda v: v.file
        )
        if len(parts) < 2:
            return False
        newest = max(part.tally.newest_id for part in parts)
        shots: dict[int, Shot] = {}
        for part in parts:
            read = all_shots(self._archive.read_match(part))
            shots |= {shot["id"]: shot for shot in read if newest - shot["id"] < _WIDEST_ID_SPAN}
        if any(len(shots) <= sum(part.tally.shots) for part in parts):
            return False
        try:
            match = as_match([shots[shot_id] for shot_id in sorted(shots)], {"h": {}, "a": {}})
            stamp, payload = parts[0].stamp, MATCH.dump_json(match)
            self._archive.add(
                match_version(envelope.file_name(stamp, payload), stamp, match), payload
            )
        except BadPayloadError:
            return False  # they contradict each other, so each stays the part that it is
        return True


def _version(match: FoundMatch, league: str) -> MatchVersion:
    implied = match.implied and match.implied._replace(league=league)
    stamp = match.stamp or Stamp(league, implied.season if implied else 0, match.match_id)
    return MatchVersion(envelope.file_name(stamp, match.payload), stamp, match.tally, implied)
