"""A polite HTTP client for the source: paced, patient within bounds, and obeying robots.txt."""

import ipaddress
import time
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import requests
from protego import Protego
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from etl.errors import OutageError, RequestError, Trouble
from etl.sources.read_ahead import ReadAhead

CONTACT = "support@understat.com"
MAX_REPLY_BYTES = 16_000_000
TIMEOUT_S = 10.0
REPLY_DEADLINE_S = 30.0
TRIES = 6
LONGEST_BACKOFF_S = 8.0
LONGEST_RETRY_AFTER_S = 60.0
PATIENCE_S = 45.0
"""After failing for this long without a break, an address gets no more retries."""


class _PassingError(RequestError):
    """Worth another try."""


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def quote(body: bytes) -> str:
    """The start of a reply in words, for a message."""
    from bs4 import BeautifulSoup  # only failures pay for the import

    text = body[:100_000].decode(errors="replace")
    if is_page(body):
        text = " ".join(dict.fromkeys(BeautifulSoup(text, "html.parser").stripped_strings))
    return repr(" ".join(text.split())[:160])


def is_page(body: bytes) -> bool:
    return body[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


class Client:
    def __init__(self, base_url: str, rate: float) -> None:
        self.base_url = base_url.rstrip("/")
        self.requests = 0
        self._interval = 1 / rate if rate else 0.0
        self._not_before = 0.0
        self._robots: Protego | None = None
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"Shotbase/{version('shotbase')} (shot warehouse)"
        self._session.headers["X-Requested-With"] = "XMLHttpRequest"  # the endpoints need it
        # Read once: looking up proxies and certificates anew costs more than a request.
        settings = self._session.merge_environment_settings(base_url, {}, True, None, None)
        self._transport: dict[str, Any] = dict(settings)
        if urlsplit(base_url).scheme == "http":
            self._transport["verify"] = True  # or the bundle is looked for on every request
        if is_loopback(base_url):
            self._transport["proxies"] = {}
        self._template = self._session.prepare_request(requests.Request("GET", self.base_url))
        self._session.trust_env = False
        self._ahead = ReadAhead(self._try)
        self.mark_healthy()

    def close(self) -> None:
        self._ahead.close()
        self._session.close()

    def mark_healthy(self) -> None:
        """The last reply was good data."""
        self._requests_when_healthy = self.requests
        self._first_try: float | None = None

    @property
    def requests_since_healthy(self) -> int:
        return self.requests - self._requests_when_healthy

    @property
    def is_out_of_patience(self) -> bool:
        return self._first_try is not None and time.monotonic() - self._first_try > PATIENCE_S

    def read_robots(self) -> None:
        """From now on, refuse what robots.txt disallows and keep to its crawl delay."""
        parts = urlsplit(self.base_url)
        body = self._get(f"{parts.scheme}://{parts.netloc}/robots.txt")
        self._robots = Protego.parse(body.decode("utf-8-sig", errors="replace"))
        self._interval = max(self._interval, self._robots.crawl_delay("Shotbase") or 0)
        self._not_before = max(self._not_before, time.monotonic() + self._interval)
        self.mark_healthy()

    def _allows(self, path: str) -> bool:
        return not self._robots or self._robots.can_fetch(self.base_url + path, "Shotbase")

    def refuse_if_disallowed(self, path: str) -> None:
        if not self._allows(path):
            raise OutageError(
                f"The robots.txt of {self.base_url} disallows {path}, so no data was fetched. "
                f"Ask {CONTACT} for permission. An operator who has settled the matter can pass "
                "--ignore-robots. `shotbase import` loads files that you already have."
            )

    def get(self, path: str, then: Iterable[str] = ()) -> bytes:
        """`then` are asked for in the background, while the caller deals with this reply."""
        self.refuse_if_disallowed(path)
        body = self._get(self.base_url + path)
        for coming in filter(self._allows, then):
            self._ahead.ask(self.base_url + coming)
        return body

    def _get(self, url: str) -> bytes:
        self._first_try = self._first_try or time.monotonic()
        tries = 0
        while True:
            try:
                return self._ahead.get(url)
            except _PassingError:
                tries += 1
                if tries == TRIES or self.is_out_of_patience:
                    raise
                backoff = max(self._interval, 0.02) * 2 ** (tries - 1)
                self._hold_off(min(backoff, LONGEST_BACKOFF_S))

    def _hold_off(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _try(self, url: str) -> bytes:
        if (wait := self._not_before - time.monotonic()) > 0:
            time.sleep(wait)
        self._hold_off(self._interval)
        self.requests += 1
        request = self._template.copy()
        request.url = url
        try:
            # Straight to the adapter, because a session would read a redirect's body unbounded.
            adapter = self._session.get_adapter(url)
            with adapter.send(request, timeout=TIMEOUT_S, **self._transport) as reply:
                body = _read(reply)
        except requests.RequestException as error:
            raise _PassingError(Trouble.DOWN, _describe(error)) from None

        status = reply.status_code
        if status == 200 and not is_page(body):
            return body
        if status in (404, 410) and url.endswith("/robots.txt"):
            return b""
        if reply.is_redirect:
            raise RequestError(Trouble.CHANGED, f"a redirect to {reply.headers['Location']!r}")
        cause = f"{'a web page' if status == 200 else f'status {status}'} saying {quote(body)}"
        if status in (408, 429) or status >= 500:
            self._honour_retry_after(reply.headers, cause)
            raise _PassingError(Trouble.REFUSING if status == 429 else Trouble.DOWN, cause, body)
        troubles = {200: Trouble.DOWN, 404: Trouble.CHANGED, 410: Trouble.CHANGED}
        raise RequestError(troubles.get(status, Trouble.REFUSING), cause, body)

    def _honour_retry_after(self, headers: Mapping[str, str], cause: str) -> None:
        try:
            seconds = Retry().parse_retry_after(headers.get("Retry-After", "0"))
        except InvalidHeader:
            return
        if seconds > LONGEST_RETRY_AFTER_S:
            raise OutageError(
                f"{self.base_url} {Trouble.REFUSING}: {cause}, asking for a wait of "
                f"{seconds:.0f} seconds. Run again after that."
            )
        self._hold_off(seconds)


def _read(reply: requests.Response) -> bytes:
    body, deadline = bytearray(), time.monotonic() + REPLY_DEADLINE_S
    try:
        # read1 returns what has arrived, so a reply that only trickles meets the deadline.
        while chunk := reply.raw.read1(1 << 16, decode_content=True):
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise RequestError(Trouble.CHANGED, f"a reply of over {MAX_REPLY_BYTES:,} bytes")
            if time.monotonic() > deadline:
                raise _PassingError(Trouble.DOWN, "a reply that took too long to arrive")
    except HTTPError as error:
        raise _PassingError(Trouble.DOWN, f"a reply that broke off ({error})") from None
    reply.raw.release_conn()
    return bytes(body)


def _describe(error: requests.RequestException) -> str:
    if isinstance(error, requests.Timeout):
        return f"no reply within {TIMEOUT_S:.0f} seconds"
    cause: BaseException = error
    while cause.__context__:
        cause = cause.__context__
    return f"a failed connection ({cause})"
