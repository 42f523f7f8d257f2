"""Copying what can still be read of the analyst's objects out of a damaged DuckDB file."""

import logging
from contextlib import suppress
from pathlib import Path

import duckdb

from warehouse.build import ownership, schema
from warehouse.build.live_file import quoted
from warehouse.connection import Connection, attach
from warehouse.errors import WarehouseError

log = logging.getLogger(__name__)

_DEFINITIONS = """
    select sql from duckdb_sequences() where database_name = current_database()
    union all select sql from duckdb_indexes() where database_name = current_database()
"""


def salvage(db: Connection, damaged: Path) -> None:
    """`db` already has our relations, which their views may read."""
    with duckdb.connect() as old:
        try:
            attach(old, damaged)
            waiting = ownership.split(old)[1]
            extras = [sql for (sql,) in old.execute(_DEFINITIONS).fetchall() if sql]
        except (duckdb.Error, WarehouseError):
            log.warning(
                "Nothing can be read from it, so any tables of your own are not carried over."
            )
            return
        for name in {found.schema_name for found in waiting}:
            db.execute(f"create schema if not exists {quoted(name)}")
        # One object can need another, so they are tried until a round brings no more.
        while True:
            extras = [sql for sql in extras if not _executes(db, sql)]
            left = [found for found in waiting if not _copied(db, old, found)]
            if len(left) == len(waiting):
                break
            waiting = left
    for what in [f"{found.kind} {found.key}" for found in waiting] + extras:
        log.warning("Your %s could not be carried over.", what)


def _executes(db: Connection, sql: str) -> bool:
    with suppress(duckdb.Error):
        return bool(db.execute(sql))
    return False


def _copied(db: Connection, old: Connection, found: ownership.DbObject) -> bool:
    if found.kind != "table":
        return _executes(
            db, found.definition if found.kind == "view" else found.create_as(found.name)
        )
    with suppress(duckdb.Error, OSError), schema.transaction(db):
        db.execute(found.definition)
        schema.insert(db, found.path, old.sql(f"from {found.path}").to_arrow_table())
        return True
    return False
