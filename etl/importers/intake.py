"""An import: each of the user's files goes into the archive whole, or not at all."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from etl.archive import envelope, imports
from etl.archive.choice import choose_all
from etl.archive.envelope import Stamp
from etl.archive.imports import IMPORTED, ImportRecord
from etl.archive.store import Archive
from etl.archive.versions import Version, list_version
from etl.errors import BadPayloadError
from etl.importers import files
from etl.importers.found import Found, FoundMatch, RefusedError, UnrelatedError
from etl.importers.placing import Hint, Known, UnplacedError
from etl.importers.reader import read_file
from etl.importers.sealing import seal_matches
from etl.progress import Tracker
from etl.understat.fixtures import read_list


@dataclass
class ImportSummary:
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
        self._match_ids: set[int] = set()
        self._files: set[str] = set()
        self._summary = ImportSummary()

    def take(self, paths: Sequence[Path], track: Tracker) -> ImportSummary:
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
        self._record(paths)
        after, summary = choose_all(self._archive), self._summary
        for match_id in self._match_ids & after.keys():
            old, new = before.get(match_id), after[match_id]
            summary.faulty += not new.is_reliable
            if not (old and old.version):
                summary.added += 1
            elif old.version == new.version:
                summary.unchanged += 1
            else:
                summary.replaced += 1
        return summary

    def _record(self, paths: Iterable[Path]) -> None:
        archive, brought = self._archive, sorted(self._files)
        if brought and all(record.files != brought for record in archive.imports):
            archive.record_import(
                ImportRecord(
                    import_id=imports.next_id(archive.folder),
                    imported_at=archive.next_moment(),
                    paths=[str(path.absolute()) for path in paths],
                    matches=len(self._match_ids),
                    lists=sum(map(envelope.is_list, brought)),
                    replaces=False,
                    files=brought,
                )
            )

    def _take_file(self, path: Path, is_named: bool) -> bool:
        """False if it is worth trying again after the other files."""
        named, summary = Hint.in_name(path), self._summary
        try:
            self._store(read_file(path, self._given.season or named.season), named)
            summary.refused.pop(path, None)
        except (RefusedError, BadPayloadError) as error:
            summary.refused[path] = str(error)
            return not isinstance(error, UnplacedError)
        except UnrelatedError as error:
            (summary.refused if is_named else summary.skipped)[path] = str(error)
        return True

    def _store(self, found: Found, named: Hint) -> None:
        lists = []
        for listed in found.lists:
            key = self._known.place_list(listed, self._given, named)
            stamp, read = listed.stamp or Stamp(*key), read_list(listed.parsed, *key)
            file = envelope.file_name(stamp, listed.payload, IMPORTED)
            lists.append((list_version(file, stamp, read), listed.payload, read.fixtures))
            found.novelties.update(read.oddities)
        leagues = self._known.place_matches(found.matches, self._given, named)
        for match in found.matches:
            self._archive.shot_ids.refuse_clash(match.match_id, match.tally.id_runs)

        # Nothing can refuse the file from here on.
        for version, payload, fixtures in lists:
            is_held = version.file in self._archive.files
            self._summary.held_lists += is_held
            self._summary.new_lists += not is_held
            self._add(envelope.seal(version.stamp, payload), [version])
            self._known.learn(fixtures)
        stamps = [*map(_stamp, found.matches, leagues)]
        for content, versions in seal_matches(found, stamps, IMPORTED):
            self._add(content, versions)
            self._known.learn([version.implied for version in versions if version.implied])
        self._match_ids.update(match.match_id for match in found.matches)
        self._summary.novelties |= found.novelties

    def _add(self, content: bytes, versions: Sequence[Version]) -> None:
        self._archive.add(content, versions)
        self._files.add(versions[0].file)


def _stamp(match: FoundMatch, league: str) -> Stamp:
    season = match.implied.season if match.implied else 0
    return match.stamp or Stamp(league, season, None if match.payload is None else match.match_id)
