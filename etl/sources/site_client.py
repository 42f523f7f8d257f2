"""A polite client for Understat: paced, patient within bounds, and obeying robots.txt."""

import time
from collections.abc import Iterable
from urllib.parse import urljoin, urlsplit

from protego import Protego

from etl.errors import OutageError
from etl.sources.http import HttpClient, Limits, NotFoundError
from etl.sources.read_ahead import ReadAhead

CONTACT = "support@understat.com"
LIMITS = Limits(
    reply_bytes=16_000_000, reply_s=30, tries=6, first_backoff_s=0.02, longest_backoff_s=8
)
PATIENCE_S = 45.0
"""After failing for this long without a break, an address gets no more retries."""


class SiteClient(HttpClient):
    def __init__(self, base_url: str, rate: float) -> None:
        super().__init__(base_url, LIMITS, 1 / rate if rate else 0.0)
        self._session.headers["X-Requested-With"] = "XMLHttpRequest"  # the endpoints need it
        self._robots: Protego | None = None
        self._ahead = ReadAhead(self.fetch)
        self.mark_healthy()

    def close(self) -> None:
        self._ahead.close()
        super().close()

    def mark_healthy(self) -> None:
        """Note that the last reply was good data."""
        self._requests_when_healthy = self.requests
        self._first_try: float | None = None

    @property
    def requests_since_healthy(self) -> int:
        return self.requests - self._requests_when_healthy

    @property
    def is_out_of_patience(self) -> bool:
        return self._first_try is not None and time.monotonic() - self._first_try > PATIENCE_S

    def may_retry(self, tries: int) -> bool:
        return super().may_retry(tries) and not self.is_out_of_patience

    def may_follow(self, old: str, new: str) -> bool:
        """Follow only within the site, and only where robots.txt allows."""
        if not super().may_follow(old, new):
            return False
        before, after = urlsplit(old), urlsplit(new)
        if (before.hostname, before.port) != (after.hostname, after.port):
            return False
        self._refuse_if_disallowed(new)
        return True

    def read_robots(self, needed_paths: Iterable[str]) -> None:
        """From now on, refuse what robots.txt disallows and keep to its crawl delay."""
        try:
            body = self._get(urljoin(self.base_url, "/robots.txt"))
        except NotFoundError:
            body = b""
        self._robots = Protego.parse(body.decode("utf-8-sig", errors="replace"))
        self.interval_s = max(self.interval_s, self._robots.crawl_delay("Shotbase") or 0)
        self.hold_off(self.interval_s)
        self.mark_healthy()
        for path in needed_paths:
            self._refuse_if_disallowed(self.base_url + path)

    def _allows(self, url: str) -> bool:
        return not self._robots or self._robots.can_fetch(url, "Shotbase")

    def _refuse_if_disallowed(self, url: str) -> None:
        if not self._allows(url):
            raise OutageError(
                f"The robots.txt of {self.base_url} disallows {urlsplit(url).path}, so nothing was "
                f"fetched from it. Ask {CONTACT} for permission, and pass --ignore-robots once you "
                "have it."
            )

    def get(self, path: str, next_paths: Iterable[str] = ()) -> bytes:
        """Return a reply, and ask for `next_paths` in the background while it is dealt with."""
        self._refuse_if_disallowed(self.base_url + path)
        body = self._get(self.base_url + path)
        for next_path in next_paths:
            if self._allows(self.base_url + next_path):
                self._ahead.start(self.base_url + next_path)
        return body

    def _get(self, url: str) -> bytes:
        self._first_try = self._first_try or time.monotonic()
        return self.retrying(lambda: self._ahead.get(url))
