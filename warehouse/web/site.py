"""What the routes share: the home, a connection for each request, and the loaded model."""

import shlex
import threading
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from warehouse.connection import Connection, published
from warehouse.current import connect_current
from warehouse.home import HomeFolder, default_path
from warehouse.web.calculator import Calculator
from warehouse.xg.store import ModelStore


class Site:
    def __init__(self, path: Path, today: date | None) -> None:
        self._path, self._today = path, today
        self.home_option = (
            "" if path == default_path().absolute() else f" --home {shlex.quote(str(path))}"
        )
        self._lock = threading.Lock()
        self._loaded: tuple[tuple[int, int], Calculator] | None = None

    @property
    def home(self) -> HomeFolder:
        """Read anew, since a home can be filled while the server is up."""
        return HomeFolder(self._path)

    @property
    def today(self) -> date:
        return self.home.today(self._today)

    def calculator(self) -> Calculator:
        """Loaded once for each publish."""
        stat = published(self._path).stat()
        publish = stat.st_ino, stat.st_mtime_ns
        with self._lock:
            if not self._loaded or self._loaded[0] != publish:
                with connect_current(self._path) as db:
                    self._loaded = publish, Calculator(db, ModelStore(self.home))
            return self._loaded[1]


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


OurSite = Annotated[Site, Depends(_site)]


def _connection(site: OurSite) -> Iterator[Connection]:
    # Not kept open: that would hide a new publish, and lock out an analyst who wants to write.
    with connect_current(site.home.path) as db:
        yield db


Db = Annotated[Connection, Depends(_connection)]
