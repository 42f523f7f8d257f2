"""The archive: every accepted reply and import. A file is written once and never changed."""

import gzip
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypeVar

from cachetools import LRUCache
from pydantic import TypeAdapter

from etl.archive import catalogue, envelope, imports, listing, match_tables
from etl.archive.catalogue import Entry
from etl.archive.file_names import IMPORTED, TABLE_KINDS, Kind, digest, kind_of
from etl.archive.imports import ImportRecord
from etl.archive.match_tables import MatchTables
from etl.archive.stamp import Stamp
from etl.archive.versions import (
    ListVersion,
    MatchVersion,
    ResultsVersion,
    Version,
    fetch_time,
    list_version,
    match_version,
    results_version,
    table_versions,
)
from etl.errors import BadPayloadError, EtlError
from etl.files import write_atomically
from etl.results.season_file import ResultList, read_results
from etl.system import sync_all
from etl.understat.fixtures import Fixture, read_list
from etl.understat.payloads import Match, as_match, parse
from etl.understat.scope import LeagueSeason
from etl.understat.shot_ids import ShotIds

T = TypeVar("T")

_TABLES_KEPT = 24
"""Enough that a season which was imported as a file for each club is joined with no rereading."""


class UnusableFileError(EtlError):
    """An archive file could not be read, and the archive now goes on without it."""


class Archive:
    """An index of the versions in an archive's folder, and the means to read and add files."""

    def __init__(
        self, folder: Path, *, is_read_only: bool = False, without: ImportRecord | None = None
    ) -> None:
        """Index the folder, as if the import `without` had never been made.

        Unless `is_read_only`, damaged files are moved aside, which needs the home's lock.
        """
        self.folder = folder
        self.files: dict[str, Entry] = {}
        """The files in use, by their path inside the archive."""
        self.lists: dict[LeagueSeason, list[ListVersion]] = defaultdict(list)
        self.matches: dict[int, list[MatchVersion]] = defaultdict(list)
        self.results: dict[LeagueSeason, list[ResultsVersion]] = defaultdict(list)
        self.unusable: dict[str, str] = {}
        """A message for each file that was found to be damaged or invalid."""
        self.imports: list[ImportRecord] = []
        """Oldest first."""
        self._is_read_only = is_read_only
        self._imports_of: dict[str, list[ImportRecord]] = defaultdict(list)
        self._latest_arrival = datetime.min
        self._shot_ids: ShotIds | None = None
        self._fixtures_in: dict[str, list[Fixture]] = {}
        self._results_in: dict[str, ResultList] = {}
        self._matches_in: LRUCache[str, dict[int, Match]] = LRUCache(_TABLES_KEPT)
        self._unsynced: set[Path] = set()
        if not is_read_only:
            listing.remove_unfinished_files(folder)
        for record in imports.read_records(folder):
            if record != without:
                self._index_import(record)
        self._catalogued = catalogue.load(folder / "catalogue")
        self._index_files()

    # The index

    def _index_files(self) -> None:
        for file, stat in listing.list_files(self.folder):
            if file.startswith(IMPORTED) and not self.import_of(file):
                continue
            entry = self._catalogued.get(file)
            if entry and (entry.size, entry.changed_ns) == (stat.st_size, stat.st_mtime_ns):
                self._index(entry)
                continue
            try:
                self._index(self._entry_for(self._read_versions(file)))
            except UnusableFileError:
                continue

    def _read_versions(self, file: str) -> Sequence[Version]:
        kind = kind_of(file)
        try:
            if kind in TABLE_KINDS:
                return table_versions(file, *match_tables.decode(self._content(file)))
            if kind is Kind.RESULTS:
                return [results_version(file, *self._parse_results(file))]
            if kind is Kind.MATCH:
                match_file = self._parse(file, envelope.MATCH_FILE)
                stamp = match_file["shotbase"]
                return [match_version((file,), stamp, stamp.match_id or 0, match_file["payload"])]
            list_file = self._parse(file, envelope.LIST_FILE)
            stamp = list_file["shotbase"]
            return [list_version(file, stamp, read_list(list_file["payload"], *stamp.key))]
        except BadPayloadError as error:
            raise self._invalid(file, error) from None

    def _entry_for(self, versions: Sequence[Version]) -> Entry:
        """Return the catalogue's entry for the one file that holds these versions."""
        first = versions[0]
        stat = (self.folder / first.file).stat()
        return Entry(
            first.file,
            stat.st_size,
            stat.st_mtime_ns,
            listed=first if isinstance(first, ListVersion) else None,
            results=first if isinstance(first, ResultsVersion) else None,
            matches=tuple(version for version in versions if isinstance(version, MatchVersion)),
        )

    def _index(self, entry: Entry) -> None:
        self.files[entry.file] = entry
        self._latest_arrival = max(self._latest_arrival, entry.stamp.fetched_at or datetime.min)
        if entry.listed:
            self.lists[entry.stamp.key].append(entry.listed)
        if entry.results:
            self.results[entry.stamp.key].append(entry.results)
        for match in entry.matches:
            self.matches[match.match_id].append(match)
            if self._shot_ids:
                self._shot_ids.add(match.match_id, match.tally.id_runs)

    def _index_import(self, record: ImportRecord) -> None:
        self.imports.append(record)
        for file in record.files:
            self._imports_of[file].append(record)
        self._latest_arrival = max(self._latest_arrival, record.imported_at)

    def _forget(self, file: str) -> None:
        """Go on as if the file were not there."""
        entry = self.files.pop(file, None)
        if entry is None:
            return
        if entry.listed:
            self.lists[entry.stamp.key].remove(entry.listed)
        if entry.results:
            self.results[entry.stamp.key].remove(entry.results)
        for match in entry.matches:
            self.matches[match.match_id].remove(match)
        self._shot_ids = None

    @property
    def shot_ids(self) -> ShotIds:
        """The match that each archived shot id belongs to."""
        if self._shot_ids is None:
            self._shot_ids = ShotIds()
            for match_id, versions in self.matches.items():
                for version in versions:
                    self._shot_ids.add(match_id, version.tally.id_runs)
        return self._shot_ids

    def match_ids_in(self, files: Iterable[str]) -> set[int]:
        entries = [self.files[file] for file in files if file in self.files]
        return {version.match_id for entry in entries for version in entry.matches}

    # The order in which versions came

    def import_of(self, file: str) -> ImportRecord | None:
        """Return the import that decides this file's place in the order, if any brought it.

        Importing a file again moves it to the end only with --replace.
        """
        records = self._imports_of.get(file)
        if not records:
            return None
        return next((record for record in reversed(records) if record.replaces), records[0])

    def came_with_replace(self, version: Version) -> bool:
        record = self.import_of(version.file)
        return record is not None and record.replaces

    def arrival(self, version: Version) -> datetime:
        """Return when the version was imported or fetched. The mirror's count as earliest."""
        record = self.import_of(version.file)
        return record.imported_at if record else fetch_time(version)

    def last_import_time(self, version: Version) -> datetime:
        records = self._imports_of.get(version.file)
        return records[-1].imported_at if records else datetime.min

    def next_moment(self) -> datetime:
        """Return the time now, but after every arrival, in case the clock has been set back."""
        now = datetime.now(UTC).replace(tzinfo=None)
        return max(now, self._latest_arrival + timedelta(microseconds=1))

    # Reading. A file that cannot be read is forgotten, and raises an UnusableFileError.

    def read_match(self, file: str, match_id: int) -> Match:
        if kind_of(file) is Kind.MATCH:
            return self._parse(file, envelope.MATCH_FILE)["payload"]
        if file not in self._matches_in:
            self._matches_in[file] = self.read_tables(file).matches_with_line_ups()
        return self._matches_in[file].get(match_id) or as_match([])

    def read_match_for_loading(self, file: str) -> Match:
        """Read a single match's file, without the fields that each shot repeats of its match."""
        return self._parse(file, envelope.MATCH_FILE_FOR_LOADING)["payload"]

    def read_tables(self, file: str) -> MatchTables:
        return match_tables.decode(self._content(file))[1]

    def read_list(self, version: ListVersion) -> list[Fixture]:
        if version.file not in self._fixtures_in:
            payload = self._parse(version.file, envelope.LIST_FILE)["payload"]
            self._fixtures_in[version.file] = read_list(payload, *version.stamp.key).fixtures
        return self._fixtures_in[version.file]

    def read_results(self, version: ResultsVersion) -> ResultList:
        if version.file not in self._results_in:
            self._results_in[version.file] = self._parse_results(version.file)[1]
        return self._results_in[version.file]

    def _parse_results(self, file: str) -> tuple[Stamp, ResultList]:
        results_file = self._parse(file, envelope.RESULTS_FILE)
        stamp = results_file["shotbase"]
        return stamp, read_results(results_file["payload"], *stamp.key, stamp.believed_to)

    def _parse(self, file: str, shape: TypeAdapter[T]) -> T:
        try:
            return parse(shape, self._content(file))
        except BadPayloadError as error:
            raise self._invalid(file, error) from None

    def _content(self, file: str) -> bytes:
        """Return the bytes that went in, proved by gzip's checksum or the digest in the name."""
        content = (self.folder / file).read_bytes()
        if file.endswith(".gz") and content:
            try:
                return gzip.decompress(content)
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise self._damaged(file, str(error)) from None
        if digest(content) not in file:
            raise self._damaged(file, "it does not match its checksum")
        return content

    def _damaged(self, file: str, cause: str) -> UnusableFileError:
        """Move a damaged file aside, so that it can be fetched or imported again."""
        if self._is_read_only:
            return self._unusable(file, f"is damaged ({cause})")
        new_path = self.folder / "damaged" / file.replace("/", "_")
        new_path.parent.mkdir(exist_ok=True)
        (self.folder / file).replace(new_path)
        return self._unusable(file, f"is damaged ({cause}). It was moved to {new_path}")

    def _invalid(self, file: str, error: BadPayloadError) -> UnusableFileError:
        return self._unusable(file, f"is intact, but this version cannot load it ({error})")

    def _unusable(self, file: str, fault: str) -> UnusableFileError:
        self._forget(file)
        self.unusable[file] = f"The archive file {file} {fault}."
        return UnusableFileError(self.unusable[file])

    # Writing

    def add(self, content: bytes, versions: Sequence[Version]) -> None:
        """Store a file that holds these versions, unless that very file is there already."""
        file = versions[0].file
        if file in self.files:
            return
        path = self.folder / file
        write_atomically(path, content, durable=False)  # `save` waits for the disk once for all
        self._unsynced |= {path, path.parent, path.parent.parent}
        self._index(self._entry_for(versions))

    def discard(self, file: str) -> None:
        """Delete a file that an import added and then did not record."""
        if file not in self._imports_of:
            self._forget(file)
            (self.folder / file).unlink(missing_ok=True)

    def record_import(self, record: ImportRecord) -> None:
        """Write an import's record, which is what makes its files count."""
        self._wait_for_the_disk()
        imports.write_record(self.folder, record)
        self._index_import(record)

    def save(self) -> None:
        """Put the new files safely on the disk, and only then list them in the catalogue."""
        self._wait_for_the_disk()
        if self.files != self._catalogued:
            catalogue.save(self.folder / "catalogue", self.files)
            self._catalogued = dict(self.files)

    def close(self) -> None:
        """Free the memory of the index. The archive looks empty afterwards."""
        for index in (self.files, self.lists, self.matches, self.results, self._catalogued):
            index.clear()
        for cache in (self._fixtures_in, self._results_in, self._matches_in):
            cache.clear()
        self._shot_ids = None

    def _wait_for_the_disk(self) -> None:
        sync_all([path for path in self._unsynced if path.exists()])
        self._unsynced.clear()
