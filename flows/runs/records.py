"""The record of a run: one small JSON file, and from those the `runs` table."""

import logging
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb
from pydantic import TypeAdapter, ValidationError

from etl.sources.summary import FetchSummary
from warehouse import WarehouseError, connect
from warehouse.connection import literal, records
from warehouse.files import write_text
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
    """complete, incomplete, failed or interrupted. It starts as what is true of a killed run."""
    requests: int = 0
    lists_fetched: int = 0
    matches_fetched: int = 0
    matches_loaded: int = 0
    source_answered_at: datetime | None = None
    message: str | None = None
    warnings: str | None = None

    @property
    def run_id(self) -> str:
        return f"{self.started_at:%Y%m%dT%H%M%S%f}"

    @property
    def was_published(self) -> bool:
        return self.outcome in ("complete", "incomplete")

    def count_fetch(self, summary: FetchSummary) -> None:
        self.requests += summary.requests
        self.lists_fetched += summary.lists
        self.matches_fetched += summary.matches
        self.source_answered_at = summary.answered_at or self.source_answered_at

    def save(self, home: HomeFolder) -> None:
        write_text(home.runs / f"{self.run_id}.json", _RECORD.dump_json(self, indent=1).decode())

    def row(self) -> dict[str, Any]:
        return {"run_id": self.run_id} | asdict(self)


_RECORD = TypeAdapter(Record)


def _paths(home: HomeFolder) -> list[Path]:
    return sorted(home.runs.glob("[0-9]" * 8 + "T" + "[0-9]" * 12 + ".json"))


def read_all(home: HomeFolder) -> list[Record]:
    """Return the record of every run, oldest first."""
    found = []
    for path in _paths(home):
        try:
            found.append(_RECORD.validate_json(path.read_bytes()))
        except ValidationError:
            log.warning("The run record %s is damaged, and is left out.", path)
    return found


def recover_last_record(home: HomeFolder) -> None:
    """Complete the record of a run that was stopped just after it had published.

    The file that it published has its outcome, in the table `runs`.
    """
    with suppress(IndexError, ValidationError, WarehouseError, duckdb.Error):
        last = _RECORD.validate_json(_paths(home)[-1].read_bytes())
        if last.outcome != "interrupted":
            return
        with connect(home.path) as db:
            row = records(db, f"from runs where run_id = {literal(last.run_id)}")[0]
        published = _RECORD.validate_python(row)
        if published.was_published:
            published.save(home)
