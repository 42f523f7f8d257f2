"""Makes the next few requests while the last reply is being checked and archived."""

import threading
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue


class ReadAhead:
    """Requests go in order, one at a time. After a failure, those that are waiting are not sent.

    Not an executor, whose thread would hold up Ctrl-C until a stalled request had timed out.
    """

    def __init__(self, fetch: Callable[[str], bytes]) -> None:
        self._fetch = fetch
        self._to_do: SimpleQueue[str | None] = SimpleQueue()
        self._done: SimpleQueue[bytes | Exception | None] = SimpleQueue()
        self._pending: deque[str] = deque()
        self._results: dict[str, bytes | Exception | None] = {}
        self._has_failed = False
        threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while url := self._to_do.get():
            try:
                self._done.put(None if self._has_failed else self._fetch(url))
            except Exception as error:
                self._has_failed = True
                self._done.put(error)

    def ask(self, url: str) -> None:
        if url not in self._pending and url not in self._results:
            self._pending.append(url)
            self._to_do.put(url)

    def get(self, url: str) -> bytes:
        """The reply that was asked for ahead, or else a new one once all of those are in."""
        while self._pending and not isinstance(self._results.get(url), bytes):
            self._results[self._pending.popleft()] = self._done.get()
        if isinstance(result := self._results.pop(url, None), Exception):
            raise result
        if result is None:
            result = self._fetch(url)
            self._has_failed = False
        return result

    def close(self) -> None:
        self._has_failed = True
        self._to_do.put(None)
