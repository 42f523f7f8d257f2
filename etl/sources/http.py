"""GET requests with pacing, retries, redirects, cookies, and limits on a reply's size and time."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
from requests.cookies import extract_cookies_to_jar
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from etl.errors import FailureKind, OutageError, RequestError
from etl.progress import Tracker, silent
from etl.sources.addresses import is_loopback, is_safe_redirect

TIMEOUT_S = 10.0
MAX_REDIRECTS = 5
LONGEST_RETRY_AFTER_S = 60.0


class TransientError(RequestError):
    """A failure that is worth another try."""


class NotFoundError(RequestError):
    """Status 404 or 410."""


class _Redirect(Exception):
    def __init__(self, location: str) -> None:
        self.location = location


@dataclass(frozen=True)
class Limits:
    reply_bytes: int
    reply_s: float
    tries: int
    first_backoff_s: float
    longest_backoff_s: float


def is_page(body: bytes) -> bool:
    return body[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def quote_reply(body: bytes) -> str:
    """Quote a reply's text, in words that can follow its description in a message."""
    from bs4 import BeautifulSoup  # only failures pay for the import

    text = body[:100_000].decode(errors="replace")
    if is_page(body):
        page = BeautifulSoup(text, "html.parser")
        if page.script and not (page.body or page).get_text(strip=True):
            return "with only a script, which needs a browser to run it"
        text = " ".join(dict.fromkeys(page.stripped_strings))
    return f"saying {' '.join(text.split())[:160]!r}"


class HttpClient:
    """Sends one request at a time, at least `interval_s` apart."""

    def __init__(self, base_url: str, limits: Limits, interval_s: float = 0) -> None:
        self.base_url, self.limits, self.interval_s = base_url.rstrip("/"), limits, interval_s
        self.requests = 0
        self._not_before = 0.0
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"Shotbase/{version('shotbase')} (shot warehouse)"
        self._hosts: dict[tuple[str, str], tuple[requests.PreparedRequest, dict[str, Any]]] = {}

    def close(self) -> None:
        self._session.close()

    def may_follow(self, old: str, new: str) -> bool:
        return is_safe_redirect(old, new)

    def may_retry(self, tries: int) -> bool:
        return tries < self.limits.tries

    def hold_off(self, seconds: float) -> None:
        """Send nothing for this long."""
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def retrying(self, fetch: Callable[[], bytes]) -> bytes:
        """Call `fetch` again after each transient failure, waiting twice as long each time."""
        tries = 0
        while True:
            try:
                return fetch()
            except TransientError:
                tries += 1
                if not self.may_retry(tries):
                    raise
                backoff = max(self.interval_s, self.limits.first_backoff_s) * 2 ** (tries - 1)
                self.hold_off(min(backoff, self.limits.longest_backoff_s))

    def fetch(self, url: str, track: Tracker = silent) -> bytes:
        """Return the body at the end of any redirects, with no retry."""
        for _ in range(MAX_REDIRECTS + 1):
            try:
                return self._send(url, track)
            except _Redirect as redirect:
                new = urljoin(url, redirect.location)
                if not self.may_follow(url, new):
                    raise RequestError(FailureKind.CHANGED, f"a redirect to {new!r}") from None
                url = new
        raise RequestError(FailureKind.CHANGED, f"more than {MAX_REDIRECTS} redirects")

    def _prepared(self, url: str) -> tuple[requests.PreparedRequest, dict[str, Any]]:
        """Return the request, and the settings to send it with.

        The settings are looked up once for each host, since that costs more than a request.
        """
        host = urlsplit(url)[:2]
        if host not in self._hosts:
            transport = dict(self._session.merge_environment_settings(url, {}, True, None, None))
            if host[0] == "http":
                transport["verify"] = True  # or the bundle is looked for on every request
            if is_loopback(url):
                transport["proxies"] = {}
            self._hosts[host] = (
                self._session.prepare_request(requests.Request("GET", url)),
                transport,
            )
        template, transport = self._hosts[host]
        request = template.copy()
        request.url = url
        if self._session.cookies:
            request.headers.pop("Cookie", None)
            request.prepare_cookies(self._session.cookies)
        return request, transport

    def _send(self, url: str, track: Tracker = silent) -> bytes:
        wait = self._not_before - time.monotonic()
        if wait > 0:
            time.sleep(wait)
        self.hold_off(self.interval_s)
        self.requests += 1
        try:
            request, transport = self._prepared(url)
            # Straight to the adapter, because a session would read a redirect's body unbounded.
            adapter = self._session.get_adapter(url)
            with adapter.send(request, timeout=TIMEOUT_S, **transport) as reply:
                if "Set-Cookie" in reply.headers:
                    extract_cookies_to_jar(self._session.cookies, request, reply.raw)  # type: ignore[no-untyped-call]
                body = self._read(reply, track)
        except requests.RequestException as error:
            raise TransientError(FailureKind.DOWN, _describe(error)) from None

        status = reply.status_code
        if status == 200 and not is_page(body):
            return body
        if reply.is_redirect:
            raise _Redirect(requests.utils.requote_uri(reply.headers["Location"]))
        cause = f"{'a web page' if status == 200 else f'status {status}'} {quote_reply(body)}"
        if status in (408, 429) or status >= 500:
            self._honour_retry_after(reply.headers, cause)
            kind = FailureKind.REFUSING if status == 429 else FailureKind.DOWN
            raise TransientError(kind, cause, body, status, url)
        if status in (404, 410):
            raise NotFoundError(FailureKind.CHANGED, cause, body, status, url)
        kind = FailureKind.DOWN if status == 200 else FailureKind.REFUSING
        raise RequestError(kind, cause, body, status, url)

    def _read(self, reply: requests.Response, track: Tracker) -> bytes:
        body, deadline = bytearray(), time.monotonic() + self.limits.reply_s
        stated_bytes, megabytes_shown = reply.raw.length_remaining or 0, 0
        self._refuse_if_over(stated_bytes)
        with track("MB", stated_bytes // 10**6) as step:
            try:
                # read1 returns what has arrived, so a reply that only trickles meets the deadline.
                while chunk := reply.raw.read1(1 << 18, decode_content=True):
                    body += chunk
                    self._refuse_if_over(len(body))
                    if time.monotonic() > deadline:
                        raise TransientError(
                            FailureKind.DOWN, "a reply that took too long to arrive"
                        )
                    if len(body) // 10**6 > megabytes_shown:
                        megabytes_shown += 1
                        step()
            except HTTPError as error:
                raise TransientError(
                    FailureKind.DOWN, f"a reply that broke off ({error})"
                ) from None
        reply.raw.release_conn()
        return bytes(body)

    def _refuse_if_over(self, size: int) -> None:
        limit = self.limits.reply_bytes
        if size > limit:
            raise RequestError(FailureKind.CHANGED, f"a reply of over {limit:,} bytes")

    def _honour_retry_after(self, headers: Mapping[str, str], cause: str) -> None:
        try:
            seconds = Retry().parse_retry_after(headers.get("Retry-After", "0"))
        except InvalidHeader:
            return
        if seconds > LONGEST_RETRY_AFTER_S:
            raise OutageError(
                f"{self.base_url} {FailureKind.REFUSING}: {cause}, asking for a wait of "
                f"{seconds:.0f} seconds. Run again after that."
            )
        self.hold_off(seconds)


def _describe(error: requests.RequestException) -> str:
    if isinstance(error, requests.Timeout):
        return f"no reply within {TIMEOUT_S:.0f} seconds"
    cause: BaseException = error
    while cause.__context__:
        cause = cause.__context__
    return f"a failed connection ({cause})"
