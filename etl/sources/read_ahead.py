"""Making the next few requests while the last reply is being checked and archived."""

import threading
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue

_Outcome = bytes | Exception | None
"""A reply's body, the failure, or None for a request that was not sent."""


class ReadAhead:
    """Sends requests in order, one at a time. After a failure, the waiting ones are not sent.

    It is not an executor, whose thread would hold up Ctrl-C until a stalled request had timed out.
    """

    def __init__(self, fetch: Callable[[str], bytes]) -> None:
        self._fetch = fetch
        self._to_send: SimpleQueue[str | None] = SimpleQueue()
        self._finished: SimpleQueue[_Outcome] = SimpleQueue()
        self._pending: deque[str] = deque()
        self._outcomes: dict[str, _Outcome] = {}
        self._has_failed = False
        threading.Thread(target=self._send_in_order, daemon=True).start()

    def _send_in_order(self) -> None:
        while url := self._to_send.get():
            try:
                self._finished.put(None if self._has_failed else self._fetch(url))
            except Exception as error:
                self._has_failed = True
                self._finished.put(error)

    def start(self, url: str) -> None:
        """Queue a request whose reply will be wanted soon."""
        if url not in self._pending and url not in self._outcomes:
            self._pending.append(url)
            self._to_send.put(url)

    def get(self, url: str) -> bytes:
        """Return the reply to a started request, or else send one once the queue is empty."""
        while self._pending and not isinstance(self._outcomes.get(url), bytes):
            self._outcomes[self._pending.popleft()] = self._finished.get()
        outcome = self._outcomes.pop(url, None)
        if isinstance(outcome, Exception):
            raise outcome
        if outcome is None:
            outcome = self._fetch(url)
            self._has_failed = False
        return outcome

    def close(self) -> None:
        self._has_failed = True
        self._to_send.put(None)
