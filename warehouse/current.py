"""A read-only connection for our own queries, which need this version's tables."""

from contextlib import suppress

import duckdb

from warehouse.connection import Connection, HomePath, connect, scalar
from warehouse.database.definitions import fingerprint
from warehouse.errors import OutdatedError
from warehouse.home import add_home_option


def connect_current(home: HomePath) -> Connection:
    db = connect(home)
    with suppress(duckdb.CatalogException):
        if scalar(db, "select value from internal.state where name = 'schema'") == fingerprint():
            return db
    db.close()
    message = (
        "The warehouse was published by another version of Shotbase. `shotbase rebuild` brings it "
        "up to date, with no network."
    )
    raise OutdatedError(add_home_option(message, home))
