"""Every accepted reply and import. A file is written once and never changed."""

import gzip
import hashlib
import os
import re
import weakref
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from etl.archive import catalogue, envelope, imports, match_tables
from etl.archive.catalogue import Entry
from etl.archive.envelope import FILE_NAME, LEAGUE_FILE, MATCH_FILE, MATCH_ROWS, Stamp
from etl.archive.imports import IMPORTED, ImportRecord
from etl.archive.match_tables import MatchTables
from etl.archive.versions import (
    ListVersion,
    MatchVersion,
    ResultsVersion,
    Version,
    list_version,
    match_version,
    results_version,
    table_versions,
)
from etl.errors import BadPayloadError, EtlError
from etl.files import sync, write_atomically
from etl.results.season_file import Result, read_results
from etl.understat.fixtures import Fixture, read_list
from etl.understat.payloads import Match, parse
from etl.understat.scope import LeagueSeason
from etl.understat.shot_ids import ShotIds

T = TypeVar("T")

MAX_REJECTED_BYTES = 20_000_000
MAX_REJECTED_FILES = 200
_TABLES_KEPT = 24  # a file for each club of a season
_FOLDERS = ("leagues", "matches", "mirror", "results", IMPORTED)
_REJECTED_NAME = re.compile(r"\d{8}T\d{12}_\w*\.gz")


class UnusableFileError(EtlError):
    """An archive file could not be read, and the archive now goes on without it."""


class Archive:
    def __init__(
        self, folder: Path, *, is_read_only: bool = False, without_import: str = ""
    ) -> None:
        """Read the archive in this folder.

        Only the holder of the home's lock may tidy the folder.
        """
        self.folder, self._is_read_only = folder, is_read_only
        self.lists: dict[LeagueSeason, list[ListVersion]] = defaultdict(list)
        self.matches: dict[int, list[MatchVersion]] = defaultdict(list)
        self.results: dict[LeagueSeason, list[ResultsVersion]] = {}
        self.files: dict[str, Entry] = {}
        """Those in use, by their path inside the archive."""
        self.unusable: dict[str, str] = {}
        """Files that were found to be damaged or invalid, each with a message."""
        self.imports: list[ImportRecord] = []
        self.import_of: dict[str, ImportRecord] = {}
        """For an imported file, the last import that replaced with it, or else the first."""
        self.last_import_of: dict[str, int] = {}
        self.joins: dict[tuple[str, int], MatchVersion | None] = {}
        # Through a proxy, so that the archive is freed as soon as it is let go.
        self._matches_in = lru_cache(_TABLES_KEPT)(partial(_matches_in, weakref.proxy(self)))
        self._shot_ids: ShotIds | None = None
        self._fixtures: dict[str, list[Fixture]] = {}
        self._results: dict[str, list[Result]] = {}
        self._latest = datetime.min
        self._unsynced: set[Path] = set()
        self._is_catalogued = True
        for record in imports.read_records(folder):
            if str(record.import_id) != without_import:
                self._register_import(record)
        self._scan()

    def _scan(self) -> None:
        known = catalogue.load(self.folder / "catalogue")
        for file, stat in self._listing():
            if file.startswith(IMPORTED) and file not in self.import_of:
                continue
            entry = known.pop(file, None)
            if entry and (entry.size, entry.changed_ns) == (stat.st_size, stat.st_mtime_ns):
                self._register(entry)
                continue
            try:
                self._enter(file, self._describe(file))
            except UnusableFileError:
                continue
        self._is_catalogued &= not known

    def _listing(self) -> Iterator[tuple[str, os.stat_result]]:
        """Our files, which are told from anyone else's by their names."""
        for kind in _FOLDERS:
            for folder in sorted(self.folder.glob(f"{kind}/*/")):
                for found in sorted(os.scandir(folder), key=lambda found: found.name):
                    if FILE_NAME.fullmatch(found.name):
                        yield f"{kind}/{folder.name}/{found.name}", found.stat()
                    elif (
                        FILE_NAME.fullmatch(found.name.removesuffix(".part"))
                        and not self._is_read_only
                    ):
                        os.unlink(found)

    def _describe(self, file: str) -> Sequence[Version]:
        try:
            if file.endswith(".parquet"):
                return table_versions(file, *match_tables.decode(self._content(file)))
            if envelope.is_results(file):
                return [results_version(file, *self._read_results(file))]
            if not envelope.is_list(file):
                match = self._parsed(file, MATCH_FILE)
                stamp = match["shotbase"]
                return [match_version(file, stamp, stamp.match_id or 0, match["payload"])]
            league = self._parsed(file, LEAGUE_FILE)
            stamp = league["shotbase"]
            listed = read_list(league["payload"], stamp.league, stamp.season)
            return [list_version(file, stamp, listed)]
        except BadPayloadError as error:
            raise self._refuse(file, error) from None

    def _enter(self, file: str, versions: Sequence[Version]) -> None:
        stat = (self.folder / file).stat()
        lists = [version for version in versions if isinstance(version, ListVersion)]
        matches = [version for version in versions if isinstance(version, MatchVersion)]
        results = versions[0] if isinstance(versions[0], ResultsVersion) else None
        self._register(Entry(file, stat.st_size, stat.st_mtime_ns, lists, matches, results))
        self._is_catalogued = False

    def _register(self, entry: Entry) -> None:
        self.files[entry.file] = entry
        stamp = entry.stamp
        self._latest = max(self._latest, stamp.fetched_at or datetime.min)
        if entry.results:
            self.results.setdefault((stamp.league, stamp.season), []).append(entry.results)
        for listed in entry.lists:
            self.lists[stamp.league, stamp.season].append(listed)
        for match in entry.matches:
            self.matches[match.match_id].append(match)
            if self._shot_ids:
                self._shot_ids.add(match.match_id, match.tally.id_runs)

    def forget(self, file: str) -> None:
        """Go on as if the file were not there."""
        if entry := self.files.pop(file, None):
            if entry.results:
                self.results[entry.stamp.league, entry.stamp.season].remove(entry.results)
            for listed in entry.lists:
                self.lists[listed.stamp.league, listed.stamp.season].remove(listed)
            for match in entry.matches:
                self.matches[match.match_id].remove(match)
            self._shot_ids, self._is_catalogued = None, False

    def discard(self, file: str) -> None:
        """Take back a file that an import added and then did not record."""
        if file not in self.import_of:
            self.forget(file)
            (self.folder / file).unlink(missing_ok=True)

    def _content(self, file: str) -> bytes:
        """The bytes that went in, proved by gzip's checksum or by the digest in the name."""
        with open(f"{self.folder}/{file}", "rb") as stored:
            content = stored.read()
        try:
            if file.endswith(".gz") and content:
                return gzip.decompress(content)
            cause = "it does not match its checksum"
            if envelope.digest(content) in file:
                return content
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            cause = str(error)
        if self._is_read_only:
            raise self._give_up(file, f"is damaged ({cause})")
        place = self.folder / "damaged" / file.replace("/", "_")
        place.parent.mkdir(exist_ok=True)
        (self.folder / file).replace(place)
        raise self._give_up(file, f"is damaged ({cause}). It was moved to {place}")

    def _parsed(self, file: str, shape: TypeAdapter[T]) -> T:
        try:
            return parse(shape, self._content(file))
        except BadPayloadError as error:
            raise self._refuse(file, error) from None

    def _refuse(self, file: str, error: BadPayloadError) -> UnusableFileError:
        return self._give_up(file, f"is intact, but this version cannot load it ({error})")

    def _give_up(self, file: str, why: str) -> UnusableFileError:
        self.forget(file)
        self.unusable[file] = f"The archive file {file} {why}."
        return UnusableFileError(self.unusable[file])

    def read_match(self, file: str) -> Match:
        """Without the fields that each shot repeats about its match."""
        return self._parsed(file, MATCH_ROWS)["payload"]

    def read_whole_match(self, file: str, match_id: int) -> Match:
        if file.endswith(".parquet"):
            return self._matches_in(file)[match_id]
        return self._parsed(file, MATCH_FILE)["payload"]

    def read_tables(self, file: str) -> MatchTables:
        return match_tables.decode(self._content(file))[1]

    def read_list(self, version: ListVersion) -> list[Fixture]:
        if version.file not in self._fixtures:
            payload, stamp = self._parsed(version.file, LEAGUE_FILE)["payload"], version.stamp
            self._fixtures[version.file] = read_list(payload, stamp.league, stamp.season).fixtures
        return self._fixtures[version.file]

    def read_results(self, version: ResultsVersion) -> list[Result]:
        if version.file not in self._results:
            self._results[version.file] = self._read_results(version.file)[1]
        return self._results[version.file]

    def _read_results(self, file: str) -> tuple[Stamp, list[Result]]:
        sealed = self._parsed(file, envelope.RESULTS_FILE)
        stamp = sealed["shotbase"]
        return stamp, read_results(sealed["payload"], stamp.league, stamp.season).rows

    @property
    def shot_ids(self) -> ShotIds:
        if self._shot_ids is None:
            self._shot_ids = ShotIds()
            for match_id, versions in self.matches.items():
                for version in versions:
                    self._shot_ids.add(match_id, version.tally.id_runs)
        return self._shot_ids

    def next_moment(self) -> datetime:
        """Now, but after every earlier fetch, so that a clock set back cannot reorder versions."""
        now = datetime.now(UTC).replace(tzinfo=None)
        return max(now, self._latest + timedelta(microseconds=1))

    def add(self, content: bytes, versions: Sequence[Version]) -> None:
        """Store a sealed file that holds these versions, unless that very file is there."""
        if (file := versions[0].file) not in self.files:
            path = self.folder / file
            # Waiting for the disk 16,000 times is slow, so `save` waits once for them all.
            write_atomically(path, content, durable=False)
            self._unsynced |= {path, path.parent, path.parent.parent}
            self._enter(file, versions)

    def record_import(self, record: ImportRecord) -> None:
        """From here on, its files count."""
        self._sync()
        imports.write_record(self.folder, record)
        self._register_import(record)

    def _register_import(self, record: ImportRecord) -> None:
        self.imports.append(record)
        for file in record.files:
            if record.replaces or file not in self.import_of:
                self.import_of[file] = record
            self.last_import_of[file] = record.import_id
        self._latest = max(self._latest, record.imported_at)

    def keep_rejected(self, name: str, body: bytes) -> None:
        """Keep a reply that was refused, for a person to look at. The oldest make room."""
        folder = self.folder / "rejected"
        file = f"{self.next_moment():%Y%m%dT%H%M%S%f}_{name}.gz"
        write_atomically(folder / file, gzip.compress(body), durable=False)
        ours = (path for path in folder.iterdir() if _REJECTED_NAME.fullmatch(path.name))
        used = 0
        for count, path in enumerate(sorted(ours, reverse=True)):
            used += path.stat().st_size
            if used > MAX_REJECTED_BYTES or count >= MAX_REJECTED_FILES:
                path.unlink()

    def fingerprint(self, other_inputs: set[str]) -> str:
        """Changes whenever the choice of versions may, or one of `other_inputs` does."""
        parts = [*sorted(self.files), *(str(record.import_id) for record in self.imports)]
        parts += sorted(other_inputs)
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()

    def _sync(self) -> None:
        sync([path for path in self._unsynced if path.exists()])
        self._unsynced.clear()

    def save(self) -> None:
        """Put new files safely on the disk, and only then list them in the catalogue."""
        self._sync()
        if not self._is_catalogued:
            catalogue.save(self.folder / "catalogue", self.files)
            self._is_catalogued = True


def _matches_in(archive: Archive, file: str) -> dict[int, Match]:
    return archive.read_tables(file).matches_with_line_ups()
