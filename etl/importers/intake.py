"""An import: each of the user's files goes into the archive whole, or not at all."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from etl.archive import envelope, imports
from etl.archive.choice import choose, choose_all, judged
from etl.archive.envelope import Stamp
from etl.archive.imports import IMPORTED, ImportRecord
from etl.archive.lists import all_listed, chosen_list, chosen_list_version
from etl.archive.status import Choice, Status
from etl.archive.store import Archive, UnusableFileError
from etl.archive.versions import MatchVersion, list_version
from etl.errors import BadPayloadError
from etl.importers import conflicts
from etl.importers.found import Found, FoundList, FoundMatch, RefusedError, UnrelatedError
from etl.importers.placing import Placer, UnplacedError, league_in_name
from etl.importers.reader import read_file
from etl.importers.result_intake import ResultIntake
from etl.importers.sealing import seal_matches
from etl.importers.walking import Input, walk
from etl.progress import Tracker
from etl.results.club_finder import OwnNames
from etl.understat.fixtures import read_list


@dataclass(frozen=True)
class ImportOptions:
    league: str | None = None
    season: int | None = None
    replaces: bool = False


@dataclass
class ImportSummary:
    import_id: int | None = None
    matches: Counter[str] = field(default_factory=Counter)
    """How many were added, replaced and unchanged."""
    statuses: Counter[Status] = field(default_factory=Counter)
    new_lists: int = 0
    held_lists: int = 0
    refused: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    novelties: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


@dataclass
class _Taken:
    """What one of the user's files has brought."""

    files: set[str] = field(default_factory=set)
    match_ids: set[int] = field(default_factory=set)


class Intake:
    def __init__(self, archive: Archive, options: ImportOptions, own_names: OwnNames) -> None:
        self._archive, self._options = archive, options
        self._before = choose_all(archive)
        self._files_before = set(archive.files)
        self._placer = Placer(
            self._before.values(), all_listed(archive), options.league, options.season
        )
        self._results = ResultIntake(archive, self._before, own_names)
        self._taken: dict[str, _Taken] = {}
        self._summary = ImportSummary()

    def take(self, paths: Sequence[Path], track: Tracker) -> ImportSummary:
        with ExitStack() as unzipped:
            waiting, title = walk(paths, unzipped), "Reading files"
            while waiting:
                with track(title, len(waiting)) as step:
                    unplaced = []
                    for source in waiting:
                        if not self._take_file(source):
                            unplaced.append(source)
                        step()
                waiting = unplaced if len(unplaced) < len(waiting) else []
                title = "Reading again files that others may have placed"
        self._drop(*(self._taken.keys() & self._summary.refused.keys()))
        files = sorted(set().union(*(taken.files for taken in self._taken.values())))
        match_ids = set().union(*(taken.match_ids for taken in self._taken.values()))
        if files:
            self._record(paths, files, len(match_ids))
            self._count(files, match_ids)
        return self._summary

    def _record(self, paths: Sequence[Path], files: list[str], matches: int) -> None:
        archive = self._archive
        record = ImportRecord(
            import_id=imports.next_id(archive.folder),
            imported_at=archive.next_moment(),
            paths=[str(path.absolute()) for path in paths],
            matches=matches,
            lists=sum(map(envelope.is_list, files)),
            replaces=self._options.replaces,
            files=files,
        )
        if not (same := self._repeated_import(record)):
            archive.record_import(record)
        self._summary.import_id = (same or record).import_id

    def _repeated_import(self, record: ImportRecord) -> ImportRecord | None:
        """An import of the very same files, unless a later one has touched their matches."""
        archive, files = self._archive, set(record.files)
        match_ids = {version.match_id for file in files for version in archive.files[file].matches}
        for earlier in reversed(archive.imports):
            if earlier.files == record.files:
                return None if record.replaces else earlier
            entries = filter(None, map(archive.files.get, earlier.files))
            if any(version.match_id in match_ids for entry in entries for version in entry.matches):
                break
        return None

    def _count(self, files: list[str], match_ids: set[int]) -> None:
        summary, after = self._summary, choose_all(self._archive)
        lists = set(filter(envelope.is_list, files))
        summary.new_lists = len(lists - self._files_before)
        summary.held_lists = len(lists & self._files_before)
        summary.matches += self._results.count(files, after)
        for match_id in match_ids & after.keys():
            old, new = self._before.get(match_id), after[match_id]
            summary.statuses[new.status] += 1
            if not (old and old.version):
                summary.matches["added"] += 1
            elif (old.version, old.fixture.league) == (new.version, new.fixture.league):
                summary.matches["unchanged"] += 1
            else:
                summary.matches["replaced"] += 1

    def _take_file(self, source: Input) -> bool:
        """False if it is worth trying again after the other files."""
        summary, name = self._summary, source.name
        summary.refused.pop(name, None)
        try:
            if source.problem:
                raise source.problem
            for found in read_file(source.path, self._options.season):
                self._store(found, name, league_in_name(source.path))
                summary.novelties |= found.novelties
                summary.left_out += [f"{name}: {line}" for line in found.left_out]
                summary.notes += [f"{name}: {note}" for note in found.notes]
        except (RefusedError, BadPayloadError, UnusableFileError) as error:
            self._drop(name)
            summary.refused[name] = str(error)
            return not isinstance(error, UnplacedError)
        except UnrelatedError as error:
            (summary.refused if source.is_named else summary.skipped)[name] = str(error)
        return True

    def _drop(self, *names: str) -> None:
        dropped = [self._taken.pop(name) for name in names if name in self._taken]
        for file in set().union(*(taken.files for taken in dropped)):
            if not any(file in taken.files for taken in self._taken.values()):
                self._archive.discard(file)

    def _store(self, found: Found, name: str, named_league: str | None) -> None:
        archive, taken = self._archive, self._taken.setdefault(name, _Taken())
        for listed in found.lists:
            found.novelties.update(self._store_list(listed, name, named_league))
        for results in found.results:
            stored = self._results.store(results, self._placer, named_league, found.notes)
            taken.files.add(stored.file)
            if conflict := self._results.conflict(stored):
                self._refuse(name, [conflict[0]], conflict[1])
        leagues = self._placer.place_matches(found.matches, named_league)
        for match in found.matches:
            archive.shot_ids.refuse_clash(match.match_id, match.tally.id_runs)
        stamps = [*map(_stamp, found.matches, leagues)]
        fixtures = []
        for content, versions in seal_matches(found, stamps, IMPORTED):
            held = [self._rival(version.match_id) for version in versions]
            archive.add(content, versions)
            taken.files.add(versions[0].file)
            for rival, version in zip(held, versions, strict=True):
                self._refuse_conflict(name, rival, version)
            fixtures += [version.implied for version in versions if version.implied]
        self._placer.learn(fixtures)
        taken.match_ids.update(match.match_id for match in found.matches)

    def _store_list(self, found: FoundList, name: str, named_league: str | None) -> list[str]:
        key = self._placer.place_list(found, named_league)
        stamp = replace(found.stamp or Stamp(*key), league=key[0], season=key[1])
        listed, archive = read_list(found.parsed, *key), self._archive
        version = list_version(envelope.file_name(stamp, found.payload, IMPORTED), stamp, listed)
        held = chosen_list_version(archive, key)
        if held and not (stamp.fetched_at or held.stamp.fetched_at):
            self._refuse(
                name,
                [held.file],
                conflicts.list_conflict(chosen_list(archive, key), listed.fixtures),
            )
        archive.add(envelope.seal(stamp, found.payload), [version])
        self._taken[name].files.add(version.file)
        self._placer.learn(listed.fixtures, are_listed=True)
        return listed.oddities

    def _rival(self, match_id: int) -> Choice | None:
        """What the warehouse would hold of a match, without the file in hand."""
        listed, versions = self._placer.listed.get(match_id), self._archive.matches.get(match_id)
        if not versions:
            return None
        if versions[-1].file not in self._files_before and self._options.replaces:
            return judged(self._archive, listed, versions[-1])
        return choose(self._archive, match_id, listed)

    def _refuse_conflict(self, name: str, rival: Choice | None, version: MatchVersion) -> None:
        new = rival and judged(self._archive, self._placer.listed.get(version.match_id), version)
        if rival and rival.version and new:
            self._refuse(name, rival.version.files, conflicts.conflict(self._archive, rival, new))

    def _refuse(self, name: str, held_files: list[str], conflict: str | None) -> None:
        """Refuse the file if there is a conflict.

        Two files of one import that disagree are both refused, since neither came first.
        """
        if not conflict:
            return
        new_files = set(held_files) - self._files_before
        others = [other for other, taken in self._taken.items() if taken.files & new_files]
        for other in others:
            self._summary.refused[other] = f"it disagrees with {name}. Import only the right one"
        if others:
            raise RefusedError(f"{conflict} as in {others[0]}. Import only the right one")
        if not self._options.replaces:
            raise RefusedError(f"{conflict} as is held. If this file is right, pass --replace")


def _stamp(match: FoundMatch, league: str) -> Stamp:
    if match.stamp:
        return replace(match.stamp, league=league)
    season = match.implied.season if match.implied else 0
    return Stamp(league, season, None if match.payload is None else match.match_id)
