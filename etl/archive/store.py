"""Every accepted reply and import, never overwritten, with a catalogue of what each file holds."""

import gzip
import hashlib
import logging
import os
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from etl.archive import envelope
from etl.archive.envelope import LEAGUE_FILE, MATCH_FILE, MATCH_ROWS, Stamp
from etl.errors import BadPayloadError, EtlError
from etl.files import write_atomically
from etl.understat.fixtures import Fixture, implied_fixture, listed_fixtures
from etl.understat.payloads import Match, parse
from etl.understat.scope import LeagueSeason
from etl.understat.shot_ids import ShotIds
from etl.understat.tally import Tally, tally

log = logging.getLogger(__name__)
T = TypeVar("T")

MAX_REJECTED_BYTES = 20_000_000
MAX_REJECTED_FILES = 200


class DamagedFileError(EtlError):
    """An archive file could not be read, and has been set aside."""


@dataclass(frozen=True, slots=True)
class ListVersion:
    file: str
    stamp: Stamp
    fixtures: int
    results: int
    on_disk: tuple[int, int] = (0, 0)
    """Size and time of change. The file is read again when they differ."""


@dataclass(frozen=True, slots=True)
class MatchVersion:
    file: str
    stamp: Stamp
    tally: Tally
    implied: Fixture | None
    on_disk: tuple[int, int] = (0, 0)


V = TypeVar("V", ListVersion, MatchVersion)
# In lines, because parsing or writing it in one piece takes several times its size in memory.
_CATALOGUE_LINE = TypeAdapter(tuple[list[ListVersion], list[MatchVersion]])
_MATCHES_A_LINE = 500


def list_version(file: str, stamp: Stamp, fixtures: list[Fixture]) -> ListVersion:
    return ListVersion(file, stamp, len(fixtures), sum(f.is_played for f in fixtures))


def match_version(file: str, stamp: Stamp, match: Match) -> MatchVersion:
    if stamp.match_id is None:
        raise BadPayloadError("its stamp names no match")
    counted = tally(match, stamp.match_id)
    return MatchVersion(file, stamp, counted, implied_fixture(match, stamp.league))


class Archive:
    """The files are the truth. The catalogue only saves reading them all on every run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lists: dict[LeagueSeason, list[ListVersion]] = defaultdict(list)
        self.matches: dict[int, list[MatchVersion]] = defaultdict(list)
        self.damaged: list[str] = []
        self.files: set[str] = set()
        self._catalogue = folder / "catalogue"
        self._shot_ids: ShotIds | None = None
        self._fixtures: dict[str, list[Fixture]] = {}
        self._latest = datetime.min
        self._unsaved = False
        self._scan()

    def _scan(self) -> None:
        known: dict[str, ListVersion | MatchVersion] = {}
        with suppress(FileNotFoundError, ValidationError), self._catalogue.open("rb") as lines:
            for lists, matches in map(_CATALOGUE_LINE.validate_json, lines):
                known |= {v.file: v for v in lists} | {v.file: v for v in matches}
        for file, on_disk in self._listing():
            version = known.pop(file, None)
            if version is None or version.on_disk != on_disk:
                self._unsaved = True
                try:
                    version = replace(self._describe(file), on_disk=on_disk)
                except DamagedFileError:
                    continue
            self._register(version)
        for file in known:
            log.warning("The archive file %s is gone.", file)
            self._unsaved = True

    def _listing(self) -> Iterator[tuple[str, tuple[int, int]]]:
        for kind in ("leagues", "matches"):
            for folder in sorted(self.folder.glob(f"{kind}/*/")):
                for entry in list(os.scandir(folder)):
                    if entry.name.endswith(".part"):
                        os.unlink(entry)
                    elif entry.name.endswith(".json.gz") and not entry.name.startswith("."):
                        stat = entry.stat()
                        yield f"{kind}/{folder.name}/{entry.name}", (stat.st_size, stat.st_mtime_ns)

    def _describe(self, file: str) -> ListVersion | MatchVersion:
        try:
            if file.startswith("matches/"):
                match = self._read(file, MATCH_FILE)
                return match_version(file, match["shotbase"], match["payload"])
            league = self._read(file, LEAGUE_FILE)
            stamp = league["shotbase"]
            fixtures = listed_fixtures(league["payload"], stamp.league, stamp.season)
            return list_version(file, stamp, fixtures)
        except BadPayloadError as error:
            raise self._set_aside(file, error) from None

    def _register(self, version: ListVersion | MatchVersion) -> None:
        stamp = version.stamp
        self.files.add(version.file)
        self._latest = max(self._latest, stamp.fetched_at or datetime.min)
        if isinstance(version, ListVersion):
            self.lists[stamp.league, stamp.season].append(version)
        elif stamp.match_id is not None:
            self.matches[stamp.match_id].append(version)
            if self._shot_ids:
                self._shot_ids.add(stamp.match_id, version.tally.id_runs)

    def _read(self, file: str, shape: TypeAdapter[T]) -> T:
        try:
            with open(f"{self.folder}/{file}", "rb") as stored:
                return parse(shape, gzip.decompress(stored.read()))
        except (BadPayloadError, EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise self._set_aside(file, error) from None

    def _set_aside(self, file: str, cause: Exception) -> DamagedFileError:
        place = self.folder / "damaged" / file.replace("/", "_")
        place.parent.mkdir(exist_ok=True)
        (self.folder / file).replace(place)
        for lists in self.lists.values():
            lists[:] = [version for version in lists if version.file != file]
        for matches in self.matches.values():
            matches[:] = [version for version in matches if version.file != file]
        self.files.discard(file)
        self._unsaved = True
        self.damaged.append(f"The archive file {file} is damaged ({cause}); moved to {place}.")
        return DamagedFileError(self.damaged[-1])

    def read_match(self, version: MatchVersion) -> Match:
        return self._read(version.file, MATCH_FILE)["payload"]

    def read_rows(self, version: MatchVersion) -> Match:
        """`read_match`, but only the fields that are loaded."""
        return self._read(version.file, MATCH_ROWS)["payload"]

    def read_list(self, version: ListVersion) -> list[Fixture]:
        if version.file not in self._fixtures:
            payload, stamp = self._read(version.file, LEAGUE_FILE)["payload"], version.stamp
            self._fixtures[version.file] = listed_fixtures(payload, stamp.league, stamp.season)
        return self._fixtures[version.file]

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

    def add(self, version: V, payload: bytes) -> None:
        """Store a validated payload, unless this very file is there."""
        if version.file in self.files:
            return
        path = self.folder / version.file
        # Waiting for the disk 16,000 times is slow, and gzip's checksum shows up a torn file.
        write_atomically(path, envelope.seal(version.stamp, payload), durable=False)
        stat = path.stat()
        self._register(replace(version, on_disk=(stat.st_size, stat.st_mtime_ns)))
        self._unsaved = True

    def keep_rejected(self, name: str, body: bytes) -> None:
        """Keep a reply that was refused, for a person to look at. The oldest make room."""
        folder = self.folder / "rejected"
        file = f"{self.next_moment():%Y%m%dT%H%M%S%f}_{name}.gz"
        write_atomically(folder / file, gzip.compress(body), durable=False)
        used = 0
        for count, path in enumerate(sorted(folder.iterdir(), reverse=True)):
            used += path.stat().st_size
            if used > MAX_REJECTED_BYTES or count >= MAX_REJECTED_FILES:
                path.unlink()

    def fingerprint(self) -> str:
        return hashlib.sha256("\n".join(sorted(self.files)).encode()).hexdigest()

    def save_catalogue(self) -> None:
        if self._unsaved:
            lists = [version for versions in self.lists.values() for version in versions]
            matches = [version for versions in self.matches.values() for version in versions]
            lines = (
                ([] if start else lists, matches[start : start + _MATCHES_A_LINE])
                for start in range(0, len(matches) + 1, _MATCHES_A_LINE)
            )
            write_atomically(self._catalogue, (_CATALOGUE_LINE.dump_json(x) + b"\n" for x in lines))
            self._unsaved = False
