"""A cache of what each archive file holds, so that a run need not read them all."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from etl.archive.envelope import Stamp
from etl.archive.versions import ListVersion, MatchVersion, ResultsVersion
from etl.files import write_atomically

_MATCHES_A_LINE = 500


@dataclass(frozen=True, slots=True)
class Entry:
    file: str
    size: int
    changed_ns: int
    lists: list[ListVersion]
    matches: list[MatchVersion]
    results: ResultsVersion | None = None

    @property
    def stamp(self) -> Stamp:
        return (self.results or (self.lists or self.matches)[0]).stamp


# In lines, because parsing or writing it in one piece takes several times its size in memory.
_LINE = TypeAdapter(list[Entry])


@cache
def _first_line() -> bytes:
    """A hash of the code that works out the entries. Those of other code are not trusted."""
    here = Path(__file__).parent
    folders = (here, here.with_name("understat"), here.with_name("results"))
    sources = [path for folder in folders for path in folder.glob("*.*")]
    code = b"".join(path.read_bytes() for path in sorted(sources))
    return hashlib.sha256(code).hexdigest().encode() + b"\n"


def load(path: Path) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    with suppress(FileNotFoundError, ValidationError), path.open("rb") as lines:
        if lines.readline() == _first_line():
            for line in lines:
                entries |= {entry.file: entry for entry in _LINE.validate_json(line)}
    return entries


def save(path: Path, entries: dict[str, Entry]) -> None:
    def lines() -> Iterator[bytes]:
        yield _first_line()
        line: list[Entry] = []
        matches = 0
        for entry in entries.values():
            line.append(entry)
            matches += len(entry.matches)
            if matches >= _MATCHES_A_LINE:
                yield _LINE.dump_json(line) + b"\n"
                line, matches = [], 0
        yield _LINE.dump_json(line) + b"\n"

    write_atomically(path, lines())
