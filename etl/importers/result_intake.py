"""The part of an import that takes in results: archiving them, and judging them beside the rest."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property

from etl.archive import envelope
from etl.archive.envelope import Stamp
from etl.archive.imports import IMPORTED
from etl.archive.merging import Merged, merge
from etl.archive.status import Choice
from etl.archive.store import Archive
from etl.archive.versions import ResultsVersion, results_version
from etl.importers.found import FoundResults, RefusedError
from etl.importers.placing import Placer
from etl.results.club_finder import OwnNames
from etl.results.season_file import SEASON_FILE, read_results
from etl.understat.payloads import parse
from etl.understat.scope import FIRST_SEASON, label


class ResultIntake:
    def __init__(self, archive: Archive, held: dict[int, Choice], own: OwnNames) -> None:
        """`held` is what came from Understat before this import."""
        self._archive, self._held, self._own = archive, held, own

    @cached_property
    def _before(self) -> Merged:
        return merge(self._archive, self._held, self._own)

    def store(
        self, found: FoundResults, placer: Placer, named: str | None, notes: list[str]
    ) -> ResultsVersion:
        self._before  # noqa: B018  # it is worked out before the first file goes in
        parsed = parse(SEASON_FILE, found.payload)
        clubs = {str(row.get(side)) for row in parsed["matches"] for side in ("team1", "team2")}
        key = placer.place_results(found.league, clubs, named), found.season
        if found.season < FIRST_SEASON:
            raise RefusedError(f"it has {label(*key)}, and seasons start in {FIRST_SEASON}")
        rows, oddities = read_results(parsed, *key)
        notes += oddities + ["{} v {}: {}".format(*row.clubs, row.note) for row in rows if row.note]
        stamp = found.stamp or Stamp(*key, results_only=True)
        version = results_version(envelope.file_name(stamp, found.payload, IMPORTED), stamp, rows)
        self._archive.add(envelope.seal(stamp, found.payload), [version])
        return version

    def conflict(self, version: ResultsVersion) -> tuple[str, str] | None:
        """Another import's file that gives another score, and the difference in words.

        A file of which any row cannot be loaded is refused.
        """
        if version.source != "import":
            return None
        merged = merge(self._archive, self._held, self._own, version.stamp.league)
        if causes := merged.left_out.get(version.file):
            raise RefusedError(causes[0])
        imported = [file for file in merged.rows_of if self._is_import(file)]
        for match_id, row in merged.rows_of[version.file].items():
            # The latest word of the imports that were here first, and that of this one's others.
            said = [(f, r) for f in imported if (r := merged.rows_of[f].get(match_id)) and r.score]
            held = [each for each in said if each[0] in self._before.rows_of][-1:]
            for file, other in held + [s for s in said if s[0] not in self._before.rows_of]:
                if row.score and other.score and row.score != other.score:
                    words = "{} v {} is {}-{}, not {}-{}"
                    return file, words.format(*row.clubs, *row.score, *other.score)
        return None

    def _is_import(self, file: str) -> bool:
        return self._archive.files[file].stamp.fetched_at is None

    def count(self, files: Collection[str], held: dict[int, Choice]) -> Counter[str]:
        """How many results these files have added, replaced and left unchanged."""
        if not any(map(envelope.is_results, files)):
            return Counter()
        after = merge(self._archive, held, self._own)
        said = (row for file in files for row in after.rows_of.get(file, {}).items())
        played = {match_id for match_id, row in said if row.score}

        def change(old: Choice | None, new: Choice) -> str:
            if not (old and old.fixture.is_played):
                return "added"
            return "unchanged" if old.fixture.score == new.fixture.score else "replaced"

        return Counter(change(self._before.choices.get(i), after.choices[i]) for i in played)
