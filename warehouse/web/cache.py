"""Replies that have been given before, kept for as long as they would be the same."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from cachetools import LRUCache
from fastapi import Request, Response

from warehouse.errors import WarehouseError
from warehouse.web.site import Site

_MOST_BYTES = 100_000_000


class ReplyCache:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._replies: LRUCache[object, Response] = LRUCache(
            _MOST_BYTES, lambda reply: len(reply.body) + 1000
        )

    async def __call__(
        self, request: Request, answer: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        key = None
        if request.method == "GET" and not request.url.path.startswith(("/static/", "/report")):
            with suppress(WarehouseError):
                key = self._site.state, str(request.url)
        if kept := self._replies.get(key):
            return Response(kept.body, headers=kept.headers)
        reply = await answer(request)
        if key and reply.status_code == 200:
            body = b"".join([part async for part in reply.body_iterator])  # type: ignore[attr-defined]
            reply = Response(body, headers=reply.headers)
            with suppress(ValueError):  # it is larger than the cache
                self._replies[key] = Response(body, headers=reply.headers)
        return reply
