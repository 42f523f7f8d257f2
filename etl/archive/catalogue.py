"""A cache of the versions in each archive file, so that a run need not read every file.

It has a line for each file. The first line is a hash of the code that wrote it, and a catalogue
from other code is not used.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from etl.archive.stamp import Stamp
from etl.archive.versions import ListVersion, MatchVersion, ResultsVersion
from etl.files import write_atomically


@dataclass(frozen=True, slots=True)
class Entry:
    """One archive file. It holds a fixture list, a season's results, or one or more matches."""

    file: str
    size: int
    changed_ns: int
    listed: ListVersion | None = None
    results: ResultsVersion | None = None
    matches: tuple[MatchVersion, ...] = ()

    @property
    def stamp(self) -> Stamp:
        return (self.listed or self.results or self.matches[0]).stamp


_ENTRY = TypeAdapter(Entry)


@cache
def _first_line() -> bytes:
    here = Path(__file__).parent
    folders = (here, here.with_name("understat"), here.with_name("results"))
    sources = sorted(path for folder in folders for path in folder.glob("*.*"))
    code = b"".join(path.read_bytes() for path in sources)
    return hashlib.sha256(code).hexdigest().encode() + b"\n"


def load(path: Path) -> dict[str, Entry]:
    """Return the entries by file, as far as the catalogue is there and can be trusted."""
    entries = {}
    with suppress(FileNotFoundError, ValidationError), path.open("rb") as lines:
        if lines.readline() == _first_line():
            for line in lines:
                entry = _ENTRY.validate_json(line)
                entries[entry.file] = entry
    return entries


def save(path: Path, entries: dict[str, Entry]) -> None:
    def lines() -> Iterator[bytes]:
        yield _first_line()
        for entry in entries.values():
            yield _ENTRY.dump_json(entry) + b"\n"

    write_atomically(path, lines())
