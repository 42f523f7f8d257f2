"""Downloading whole files from a host that publishes them, such as GitHub."""

from dataclasses import replace

from etl.progress import Tracker
from etl.sources.http import HttpClient, Limits, PassingError

LIMITS = Limits(
    reply_bytes=200_000_000, reply_s=1800, tries=10, first_backoff_s=0.1, longest_backoff_s=4
)
_TRIES_WHILE_DOWN = 3


class Downloader(HttpClient):
    def __init__(self, base_url: str, largest_bytes: int = LIMITS.reply_bytes) -> None:
        super().__init__(base_url, replace(LIMITS, reply_bytes=largest_bytes))
        self._seems_down = False

    def may_retry(self, tries: int) -> bool:
        return tries < (_TRIES_WHILE_DOWN if self._seems_down else self.limits.tries)

    def download(self, name: str, track: Tracker | None = None) -> bytes:
        """Once a file has used up its tries, the next get few, until one of them arrives."""
        try:
            body = self.fetch(
                f"{self.base_url}/{name}",
                (lambda unit, steps: track(f"Downloading {name} ({unit})", steps))
                if track
                else None,
                retry=True,
            )
        except PassingError:
            self._seems_down = True
            raise
        self._seems_down = False
        return body
