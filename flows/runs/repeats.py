"""Telling at a glance that `model` or `import` would only repeat the last publish.

`repeats.json` notes the state of the home after that publish. Any doubt means a full run.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from etl.sources.journal import Journal
from warehouse.build import receipt
from warehouse.build.live_file import log_of
from warehouse.files import write_text
from warehouse.home import HomeFolder

_MOST_FILES = 500_000


@dataclass(frozen=True)
class ImportCounts:
    import_id: int
    added: int
    replaced: int
    unchanged: int
    new_lists: int
    held_lists: int
    refused: int
    skipped: int

    def repeated(self) -> "ImportCounts":
        """Those of the same import, made again."""
        matches = self.added + self.replaced + self.unchanged
        lists = self.new_lists + self.held_lists
        return replace(self, added=0, replaced=0, unchanged=matches, new_lists=0, held_lists=lists)


@dataclass(frozen=True)
class LastPublish:
    state: str
    modelled_for: tuple[date, date] | None
    """From the first day until before the second, the model flow would give the same."""
    imported: dict[str, ImportCounts]
    """The last import, by a digest of its files and options."""

    def has_modelled(self, today: date) -> bool:
        first, end = self.modelled_for or (today, today)
        return first <= today < end and today <= date.today()


_SHAPE = TypeAdapter(LastPublish)


def digest(paths: Iterable[Path]) -> str:
    """Changes when a file at or below these paths does. It reads none of them."""
    found = sorted(islice((line for path in paths for line in _listing(str(path))), _MOST_FILES))
    if len(found) == _MOST_FILES:
        return os.urandom(8).hex()
    return hashlib.sha256(os.fsencode("\n".join(found))).hexdigest()


def _listing(path: str) -> Iterator[str]:
    yield _line(path)
    for folder, _, names in os.walk(path):
        yield from (_line(f"{folder}/{name}") for name in names)


def _line(file: str) -> str:
    with suppress(OSError):
        stat = os.stat(file)
        return f"{file} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
    return file


def state_of(home: HomeFolder, edited: str) -> str:
    """`edited` is the digest of the user's own files, from before the run read them."""
    files = (home.database, log_of(home.database), home.receipt)
    given_up = sorted(Journal.load(home.journal).given_up())
    written = digest([*files, home.archive, home.models, home.forecasts])
    return f"{receipt.code_fingerprint()} {written} {edited} {given_up}"


def note(home: HomeFolder, last: LastPublish) -> None:
    with suppress(OSError):  # the publish is done, and without the note a repeat is only slower
        write_text(home.repeats, _SHAPE.dump_json(last).decode())


def last_publish(home: HomeFolder) -> LastPublish | None:
    """None if anything that a publish follows from has changed since."""
    with suppress(OSError, ValidationError):
        last = _SHAPE.validate_json(home.repeats.read_bytes())
        if last.state == state_of(home, digest(home.edited_files)):
            return last
    return None
