"""What the routes share: the home, a connection for each request, and the loaded model."""

import threading
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from warehouse.advice import how_to_get_xg
from warehouse.connection import Connection
from warehouse.home import HomeFolder, add_home_option
from warehouse.web.calculator import Calculator
from warehouse.web.connections import Publish, Snapshots, latest_publish
from warehouse.xg.store import ModelStore


class Site:
    def __init__(self, path: Path, today: date | None) -> None:
        self._path, self._today = path, today
        self.connections = Snapshots(path)
        self._lock = threading.Lock()
        self._loaded: tuple[Publish, Calculator] | None = None

    @property
    def home(self) -> HomeFolder:
        """Read anew, since a home can be filled while the server is up."""
        return HomeFolder(self._path)

    @property
    def today(self) -> date:
        return self.home.today(self._today)

    @property
    def state(self) -> object:
        """All that a reply depends on, beside its address."""
        home = self.home
        return latest_publish(self._path), home.today(self._today), home.report.exists()

    def for_this_home(self, message: str) -> str:
        return add_home_option(message, self._path)

    def how_to_get_xg(self) -> str:
        with self.connections.cursor() as db:
            return how_to_get_xg(db)

    def calculator(self) -> Calculator:
        """Loaded once for each publish."""
        publish = latest_publish(self._path)
        with self._lock:
            if not self._loaded or self._loaded[0] != publish:
                with self.connections.cursor() as db:
                    self._loaded = publish, Calculator(db, ModelStore(self.home))
            return self._loaded[1]


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


OurSite = Annotated[Site, Depends(_site)]


def _connection(site: OurSite) -> Iterator[Connection]:
    with site.connections.cursor() as db:
        yield db


Db = Annotated[Connection, Depends(_connection)]
