"""What fetching from one source did."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass
class FetchSummary:
    requests: int = 0
    lists: int = 0
    matches: int = 0
    answered_at: datetime | None = None
    """When the source last gave a good reply. The mirror's files are old, and do not count."""
    outage: str | None = None
    """Why the source as a whole could not be used, if it could not."""
    item_failures: list[str] = field(default_factory=list)
    """The lists, matches or files that failed, while the rest were fetched."""
    oddities: set[str] = field(default_factory=set)
    """What was loaded, but is not as the source has always sent it."""

    @property
    def failures(self) -> list[str]:
        """The outage, if there was one, and then the items' failures."""
        return [self.outage, *self.item_failures] if self.outage else self.item_failures
