"""Puts the routes together, with what guards them."""

import mimetypes
from collections.abc import Awaitable, Callable
from datetime import date
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware

from warehouse.errors import WarehouseError
from warehouse.home import HomeFolder
from warehouse.web import api, pages
from warehouse.web.cache import ReplyCache
from warehouse.web.site import Site

MAX_BODY_BYTES = 200_000
_HINTS = {
    "season": "Write a season as 2015 or 2015/16.",
    "as_of": "Write a date as 2016-02-01.",
    "q": "Search for a shorter name.",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def create_app(home: HomeFolder, today: date | None = None) -> FastAPI:
    # FastAPI's own docs pages load scripts from another host.
    app = FastAPI(
        title="Shotbase",
        version=version("shotbase"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.site = Site(home.path, today)
    app.include_router(api.router)
    app.include_router(pages.router)
    # Windows's registry may call these plain text, and browsers then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (HTTPException, RequestValidationError, WarehouseError):
        app.add_exception_handler(kind, _explain)
    app.middleware("http")(ReplyCache(app.state.site))
    app.middleware("http")(_guard)
    # Or a page elsewhere could point its own name at this machine and read the data.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    return app


async def _guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    if "transfer-encoding" in request.headers:
        return JSONResponse({"detail": "Send a Content-Length."}, 411)
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return JSONResponse({"detail": f"A request may hold {MAX_BODY_BYTES:,} bytes."}, 413)
    response = await answer(request)
    response.headers.update(_HEADERS)
    return response


def _explain(request: Request, error: Exception) -> Response:
    status, message = 503, str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:] or first["loc"]))
        # repr, because the name of an unknown field may not even be valid Unicode.
        status, message = 422, f"{place!r}: {first['msg']}"
        if not request.url.path.startswith("/api/"):
            message = f"This address has a value that cannot be used. {_HINTS.get(place, '')}"
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": request.app.state.site.for_this_home(message)}, status)
    return pages.render(request, "message.html", {"message": message, "status": status}, status)
