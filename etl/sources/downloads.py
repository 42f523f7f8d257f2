"""Downloading whole files from a host that publishes them, such as GitHub."""

from dataclasses import replace

from etl.errors import FailureKind, OutageError, RequestError
from etl.progress import Progress, Tracker, silent
from etl.sources.http import HttpClient, Limits, TransientError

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

    def url_of(self, name: str) -> str:
        return f"{self.base_url}/{name}"

    def download(self, name: str, track: Tracker = silent) -> bytes:
        """Return a file's content.

        Once a file has used up its tries, the next files get few, until one of them arrives.
        """
        try:
            body = self.retrying(lambda: self._try_once(name, track))
        except TransientError:
            self._seems_down = True
            raise
        self._seems_down = False
        return body

    def _try_once(self, name: str, track: Tracker) -> bytes:
        """Start from the file's own address, since the signed one that it leads to expires."""
        url = self.url_of(name)

        def track_by_name(unit: str, steps: int) -> Progress:
            return track(f"Downloading {name} ({unit})", steps)

        try:
            return self.fetch(url, track_by_name)
        except RequestError as error:
            if error.status == 429:
                # GitHub's limit can last half an hour, and it does not say how long.
                raise OutageError(
                    f"{self.base_url} {FailureKind.REFUSING}: {error}. Nothing more was asked of "
                    "it. Run again in an hour."
                ) from None
            if error.status == 403 and error.url != url:
                raise TransientError(FailureKind.DOWN, str(error), error.body) from None
            raise
