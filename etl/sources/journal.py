"""What earlier requests showed, where they left no archive file.

If it is lost, those requests are made again, and meanwhile no match counts as given up.
"""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from etl.files import write_atomically
from etl.understat.fixtures import Fixture

MAX_RETRY_DAYS = 3
"""On how many later days a faulty match is asked for again."""


@dataclass
class Journal:
    lists_read: dict[str, tuple[date, str]] = field(default_factory=dict)
    """The day on which each list was last read, and the archive file that equals it."""
    refused: dict[str, set[date]] = field(default_factory=dict)
    """The days on which a match, as then listed, came back empty or as another match."""
    mirror_seasons: dict[str, set[int]] = field(default_factory=dict)
    """The seasons in each of the mirror's files, by its address."""
    results_read: dict[str, tuple[date, str]] = field(default_factory=dict)
    """Like `lists_read`, for openfootball's files."""

    @staticmethod
    def load(path: Path) -> "Journal":
        try:
            return TypeAdapter(Journal).validate_json(path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return Journal()

    def save(self, path: Path) -> None:
        write_atomically(path, TypeAdapter(Journal).dump_json(self))

    def note_refusal(self, fixture: Fixture, today: date) -> None:
        self.refused.setdefault(fixture.listing_key, set()).add(today)

    def given_up(self) -> set[str]:
        """Return the `listing_key` of each match that is no longer asked for."""
        return {key for key, days in self.refused.items() if len(days) > MAX_RETRY_DAYS}

    def refusals(self, fixture: Fixture) -> set[date]:
        """Return the days on which this match came back empty or as another match."""
        return self.refused.get(fixture.listing_key, set())
