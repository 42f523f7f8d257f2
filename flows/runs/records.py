"""The record of a run: one small JSON file, and from those the `runs` table."""

import logging
import os
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter, ValidationError

from etl.files import write_atomically
from warehouse.home import HomeFolder

log = logging.getLogger(__name__)


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


@dataclass
class Record:
    command: str
    started_at: datetime = field(default_factory=now)
    finished_at: datetime | None = None
    outcome: str = "interrupted"
    """Written at the start, so that it is true of a run that is killed."""
    requests: int = 0
    lists_fetched: int = 0
    matches_fetched: int = 0
    matches_loaded: int = 0
    source_answered_at: datetime | None = None
    message: str | None = None
    warnings: str | None = None
    pid: int = field(default_factory=os.getpid)

    @property
    def run_id(self) -> str:
        return f"{self.started_at:%Y%m%dT%H%M%S%f}"

    def save(self, home: HomeFolder) -> None:
        write_atomically(home.runs / f"{self.run_id}.json", _SHAPE.dump_json(self, indent=1))

    def row(self) -> dict[str, Any]:
        return {"run_id": self.run_id} | {k: v for k, v in asdict(self).items() if k != "pid"}

    @property
    def is_running(self) -> bool:
        try:
            os.kill(self.pid, 0)
        except OSError:
            return False
        return self.finished_at is None


_SHAPE = TypeAdapter(Record)


def read_all(home: HomeFolder) -> list[Record]:
    records = []
    for path in sorted(home.runs.glob("[0-9]" * 8 + "T" + "[0-9]" * 12 + ".json")):
        try:
            records.append(_SHAPE.validate_json(path.read_bytes()))
        except ValidationError:
            log.warning("The run record %s is damaged, and is left out.", path)
    return records
