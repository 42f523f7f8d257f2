"""The part of an import that takes in results: archiving them, and comparing them with the rest."""

from collections import Counter
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from etl.archive import envelope
from etl.archive.file_names import IMPORTED, Kind, json_file_name, kind_of
from etl.archive.merging import Merged, merge_results
from etl.archive.stamp import Stamp
from etl.archive.status import JudgedMatch
from etl.archive.store import Archive
from etl.archive.versions import ResultsVersion, results_version
from etl.importers.contents import FoundResults
from etl.importers.errors import RefusedError
from etl.importers.intake.placing import Placer
from etl.results.acceptance import refuse_unless_usable
from etl.results.club_finder import OwnNames
from etl.results.season_file import SEASON_FILE, read_results
from etl.understat.payloads import parse


class ResultConflict(NamedTuple):
    other_file: str
    description: str


class ResultIntake:
    def __init__(
        self, archive: Archive, understat_matches: dict[int, JudgedMatch], own_names: OwnNames
    ) -> None:
        """`understat_matches` are those that were held before this import."""
        self._archive, self._understat_matches = archive, understat_matches
        self._own_names = own_names
        self._before = merge_results(archive, understat_matches, own_names)

    def store(self, found: FoundResults, placer: Placer, name_hint: str | None) -> ResultsVersion:
        """Archive one season's results."""
        parsed = parse(SEASON_FILE, found.payload)
        clubs = {str(row.get(side)) for row in parsed["matches"] for side in ("team1", "team2")}
        key = placer.place_results(found.league, clubs, name_hint), found.season
        stamp = found.stamp or Stamp(*key, results_only=True)
        results = read_results(parsed, *key, stamp.believed_to)
        refuse_unless_usable(results, *key)
        if stamp.origin == "import":
            for row in results.rows:
                if row.score and row.kick_off.date() > date.today():
                    raise RefusedError(
                        f"{row.description} has a result, and that day has not come yet"
                    )
        version = results_version(json_file_name(stamp, found.payload, IMPORTED), stamp, results)
        self._archive.add(envelope.wrap(stamp, found.payload), [version])
        return version

    def merge(self, version: ResultsVersion) -> Merged:
        """Merge this file's league. Refuse an imported file if any of its rows is left out."""
        league = version.stamp.league
        merged = merge_results(self._archive, self._understat_matches, self._own_names, league)
        causes = merged.left_out.get(version.file)
        if causes and version.source == "import":
            raise RefusedError(causes[0])
        return merged

    def find_conflict(self, version: ResultsVersion, merged: Merged) -> ResultConflict | None:
        """Find a score that another imported file contradicts."""
        if version.source != "import":
            return None
        for match_id, row in merged.rows_by_file[version.file].items():
            for file in self._files_to_compare_with(merged, match_id):
                other_score = merged.rows_by_file[file][match_id].score
                if row.score and other_score and row.score != other_score:
                    words = "{} v {} is {}-{}, not {}-{}"
                    return ResultConflict(file, words.format(*row.clubs, *row.score, *other_score))
        return None

    def _files_to_compare_with(self, merged: Merged, match_id: int) -> list[str]:
        """Return this import's files that have this result, and then the newest earlier one."""
        earlier, current = [], []
        for file, rows in merged.rows_by_file.items():
            is_imported = self._archive.files[file].stamp.origin == "import"
            if is_imported and match_id in rows and rows[match_id].score:
                if file in self._before.rows_by_file:
                    earlier.append(file)
                else:
                    current.append(file)
        return current + earlier[-1:]

    def notes(self, version: ResultsVersion, merged: Merged) -> list[str]:
        """Return a remark on each row that is not loaded just as the file has it."""
        notes = []
        for match_id, row in merged.rows_by_file.get(version.file, {}).items():
            now, before = merged.matches[match_id].fixture, self._before.matches.get(match_id)
            note = row.note
            if row.state and row.state.called_off and now.is_played:
                note = f"it is {row.state} here, but the result that is held stays"
            elif before and before.fixture.is_played:
                held_on = before.fixture.match_date
                if abs((now.match_date - held_on).days) > 1:
                    note = f"it was held on {held_on}, and is moved"
            if note:
                notes.append(f"{row.description}: {note}")
        return notes

    def count_changes(
        self, all_files: Collection[str], understat_matches: dict[int, JudgedMatch]
    ) -> Counter[str]:
        """Count the results that these archive files have added, replaced and left unchanged."""
        files = [file for file in all_files if kind_of(file) is Kind.RESULTS]
        changes: Counter[str] = Counter()
        if not files:
            return changes
        after = merge_results(self._archive, understat_matches, self._own_names)
        played = set()
        for file in files:
            played |= {i for i, row in after.rows_by_file.get(file, {}).items() if row.score}
        for match_id in played - self._archive.match_ids_in(all_files):  # those count as matches
            old = self._before.matches.get(match_id)
            if old is None or not old.fixture.is_played:
                changes["added"] += 1
            elif old.fixture.score == after.matches[match_id].fixture.score:
                changes["unchanged"] += 1
            else:
                changes["replaced"] += 1
        return changes
