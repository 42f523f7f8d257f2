"""An import: each of the user's files goes into the archive whole, or not at all.

A file is archived as soon as it is read, so that the next one can be compared with it. Nothing
counts until the import's record is written at the end, and a refused file is deleted before then.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from etl.archive import envelope, imports
from etl.archive.file_names import IMPORTED, Kind, json_file_name, kind_of
from etl.archive.imports import ImportRecord
from etl.archive.list_choice import all_listed, chosen_list, chosen_list_version
from etl.archive.match_choice import choose, choose_all, judge_version
from etl.archive.stamp import Stamp
from etl.archive.status import Status
from etl.archive.store import Archive, UnusableFileError
from etl.archive.versions import MatchVersion, list_version
from etl.errors import BadPayloadError
from etl.importers.archive_files import archive_files
from etl.importers.contents import Contents, FoundList, FoundMatch, FoundResults
from etl.importers.errors import RefusedError, UnplacedError, UnrelatedError
from etl.importers.intake.conflicts import list_conflict, match_conflict, match_row_conflict
from etl.importers.intake.inputs import Input, find_inputs
from etl.importers.intake.placing import Placer, league_in_name
from etl.importers.intake.results import ResultIntake
from etl.progress import Tracker, silent
from etl.results.club_finder import OwnNames
from etl.understat.fixtures import read_list


@dataclass(frozen=True)
class ImportOptions:
    league: str | None = None
    season: int | None = None
    replaces: bool = False


@dataclass
class ImportSummary:
    import_id: int | str | None = None
    """None if nothing was imported."""
    is_repeat: bool = False
    """The files are just those of the earlier import with that id."""
    matches: Counter[str] = field(default_factory=Counter)
    """How many were `added`, `replaced` and `unchanged`."""
    statuses: Counter[Status] = field(default_factory=Counter)
    new_lists: int = 0
    held_lists: int = 0
    refused: dict[str, str] = field(default_factory=dict)
    """The cause for each file that was refused."""
    skipped: dict[str, str] = field(default_factory=dict)
    """What each unrelated file in a folder is."""
    oddities: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def import_files(
    archive: Archive,
    paths: Sequence[Path],
    options: ImportOptions,
    own_names: OwnNames,
    track: Tracker = silent,
) -> ImportSummary:
    """Archive these files and folders as one import."""
    intake = _Intake(archive, options, own_names)
    with ExitStack() as cleanup:
        inputs = find_inputs(paths, options.season, cleanup)
        unplaced = intake.take_all(inputs, "Reading files", track)
        while 0 < len(unplaced) < len(inputs):  # as long as each pass places some more
            inputs = unplaced
            unplaced = intake.take_all(inputs, "Reading again files that others may place", track)
    summary = intake.finish(paths)
    archive.save()
    return summary


class _RivalryError(RefusedError):
    """Two inputs of one import disagree."""


class _Intake:
    """One import while it is under way. An input is known by its name."""

    def __init__(self, archive: Archive, options: ImportOptions, own_names: OwnNames) -> None:
        self._archive, self._options = archive, options
        self._matches_before = choose_all(archive)
        self._files_before = set(archive.files)
        held = [match.fixture for match in self._matches_before.values()]
        self._placer = Placer(held, all_listed(archive), options.league, options.season)
        self._results = ResultIntake(archive, self._matches_before, own_names)
        self._files_from: dict[str, set[str]] = defaultdict(set)
        """The archive files that each input has brought."""
        self._summary = ImportSummary()

    # Taking in each input

    def take_all(self, inputs: list[Input], title: str, track: Tracker) -> list[Input]:
        """Archive, refuse or skip each input. Return those whose league nothing shows yet."""
        summary, unplaced = self._summary, []
        with track(title, len(inputs)) as step:
            for one in inputs:
                summary.refused.pop(one.name, None)
                try:
                    for contents in one.read():
                        self._store(contents, one.name)
                except UnrelatedError as error:
                    if one.is_named:
                        summary.refused[one.name] = str(error)
                    else:
                        summary.skipped[one.name] = str(error)
                except _RivalryError as error:
                    # Its files stay until the end, so that later inputs are compared with it too.
                    summary.refused[one.name] = str(error)
                except (RefusedError, BadPayloadError, UnusableFileError) as error:
                    self._discard(one.name)
                    summary.refused[one.name] = str(error)
                    if isinstance(error, UnplacedError):
                        unplaced.append(one)
                step()
        return unplaced

    def _discard(self, name: str) -> None:
        """Delete the archive files that only this input has brought."""
        for file in self._files_from.pop(name, ()):
            if not any(file in files for files in self._files_from.values()):
                self._archive.discard(file)

    def _store(self, contents: Contents, name: str) -> None:
        name_hint = league_in_name(PurePath(name).name)
        oddities, notes = set(contents.oddities), list(contents.notes)
        for fixture_list in contents.lists:
            oddities.update(self._store_list(fixture_list, name, name_hint))
        for results in contents.results:
            notes += self._store_results(results, name, name_hint)
        self._store_matches(contents, name, name_hint)
        self._summary.oddities |= oddities
        self._summary.notes += [f"{name}: {note}" for note in notes]
        self._summary.left_out += [f"{name}: {line}" for line in contents.left_out]

    def _store_list(self, found: FoundList, name: str, name_hint: str | None) -> list[str]:
        """Archive a fixture list, and return what was odd in it."""
        archive = self._archive
        league, season = key = self._placer.place_list(found, name_hint)
        stamp = replace(found.stamp or Stamp(league, season), league=league, season=season)
        listed = read_list(found.parsed, league, season)
        held = chosen_list_version(archive, key)
        # Where either list was fetched, its date puts the two in order.
        if held and not stamp.fetched_at and not held.stamp.fetched_at:
            conflict = list_conflict(chosen_list(archive, key), listed.fixtures)
            if conflict:
                self._refuse_conflict(conflict, name, [held.file])
        version = list_version(json_file_name(stamp, found.payload, IMPORTED), stamp, listed)
        archive.add(envelope.wrap(stamp, found.payload), [version])
        self._files_from[name].add(version.file)
        self._placer.learn_list(listed.fixtures)
        return listed.oddities

    def _store_results(self, found: FoundResults, name: str, name_hint: str | None) -> list[str]:
        """Archive a season's results, and return any remarks on them."""
        version = self._results.store(found, self._placer, name_hint)
        self._files_from[name].add(version.file)
        merged = self._results.merge(version)
        if conflict := self._results.find_conflict(version, merged):
            self._refuse_conflict(conflict.description, name, [conflict.other_file])
        return self._results.notes(version, merged)

    def _store_matches(self, contents: Contents, name: str, name_hint: str | None) -> None:
        archive, fixtures = self._archive, []
        leagues = self._placer.place_matches(contents.matches, name_hint)
        for match in contents.matches:
            archive.shot_ids.refuse_clash(match.match_id, match.tally.id_runs)
        stamps = list(map(_stamp_for, contents.matches, leagues))
        for content, versions in archive_files(contents, stamps, IMPORTED):
            archive.add(content, versions)
            self._files_from[name].add(versions[0].file)
            for version in versions:
                self._compare_match(version, name)
                self._note_unused_match_row(version, name)
            fixtures += [version.implied for version in versions if version.implied]
        self._placer.learn(fixtures)

    def _compare_match(self, version: MatchVersion, name: str) -> None:
        """Compare a new version with this import's others, and with the one that was held."""
        archive, listed = self._archive, self._placer.listed.get(version.match_id)
        others = [
            other for other in archive.matches[version.match_id] if other.file != version.file
        ]
        if not others:
            return
        new = judge_version(archive, version, listed)
        earlier = [other for other in others if other.file in self._files_before]
        rivals = [judge_version(archive, other, listed) for other in others if other not in earlier]
        for old in (*rivals, choose(archive, earlier, listed)):
            if new and old and old.version and (conflict := match_conflict(archive, old, new)):
                self._refuse_conflict(conflict, name, old.version.files)

    def _note_unused_match_row(self, version: MatchVersion, name: str) -> None:
        """A fixture list gives a match its score and figures, whatever a match row says."""
        listed = self._placer.listed.get(version.match_id)
        if listed and listed.is_played and version.implied and version.has_listed_xg:
            difference = match_row_conflict(listed, version.implied)
            if difference:
                line = f"{name}: {difference} as in the fixture list that is held, which counts"
                self._summary.left_out.append(line)

    def _refuse_conflict(self, conflict: str, name: str, other_files: Collection[str]) -> None:
        """Refuse the input that conflicts with these archive files, unless --replace settles it.

        Two inputs of one import that disagree are both refused, since neither came first.
        """
        new_files = set(other_files) - self._files_before
        rivals = [other for other, files in self._files_from.items() if files & new_files]
        for rival in rivals:
            self._summary.refused[rival] = f"it disagrees with {name}. Import only the right one"
        if rivals:
            raise _RivalryError(f"{conflict} as in {rivals[0]}. Import only the right one")
        if not self._options.replaces:
            raise RefusedError(f"{conflict} as is held. If this file is right, pass --replace")

    # Recording the import

    def finish(self, paths: Sequence[Path]) -> ImportSummary:
        for name in self._summary.refused:
            self._discard(name)
        files = sorted(set().union(*self._files_from.values()))
        if files:
            earlier = None if self._options.replaces else _same_import(self._archive, files)
            self._summary.import_id = (earlier or self._record(paths, files)).import_id
            self._summary.is_repeat = earlier is not None
            self._count_changes(files)
        return self._summary

    def _record(self, paths: Sequence[Path], files: list[str]) -> ImportRecord:
        archive = self._archive
        record = ImportRecord(
            import_id=imports.next_id(archive.folder),
            imported_at=archive.next_moment(),
            paths=[str(path.absolute()) for path in paths],
            matches=len(archive.match_ids_in(files)),
            lists=sum(kind_of(file) is Kind.LIST for file in files),
            replaces=self._options.replaces,
            files=files,
        )
        archive.record_import(record)
        return record

    def _count_changes(self, files: list[str]) -> None:
        summary, matches_after = self._summary, choose_all(self._archive)
        lists = {file for file in files if kind_of(file) is Kind.LIST}
        summary.new_lists = len(lists - self._files_before)
        summary.held_lists = len(lists & self._files_before)
        summary.matches += self._results.count_changes(files, matches_after)
        for match_id in self._archive.match_ids_in(files) & matches_after.keys():
            old, new = self._matches_before.get(match_id), matches_after[match_id]
            summary.statuses[new.status] += 1
            if old is None or old.version is None:
                summary.matches["added"] += 1
            elif old.version == new.version and old.fixture.league == new.fixture.league:
                summary.matches["unchanged"] += 1
            else:
                summary.matches["replaced"] += 1


def _same_import(archive: Archive, files: list[str]) -> ImportRecord | None:
    """Return an import of these very files, unless a later one has brought any of their matches."""
    match_ids = archive.match_ids_in(files)
    for earlier in reversed(archive.imports):
        if earlier.files == files:
            return earlier
        if match_ids & archive.match_ids_in(earlier.files):
            return None
    return None


def _stamp_for(match: FoundMatch, league: str) -> Stamp:
    if match.stamp:
        return replace(match.stamp, league=league)
    season = match.implied.season if match.implied else 0
    has_its_own_file = match.payload is not None
    return Stamp(league, season, match.match_id if has_its_own_file else None)
