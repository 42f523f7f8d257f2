"""Copying the analyst's objects into a new file, as far as the old file can still be read."""

import logging
from contextlib import suppress

import duckdb

from warehouse.connection import Connection, literal, quoted, scalar
from warehouse.database import ownership
from warehouse.database.live_file import LiveFile
from warehouse.database.ownership import DbObject

log = logging.getLogger(__name__)

_STORED_COLUMNS = """
    select list(column_name) from duckdb_columns()
    where database_name = current_database() and schema_name = ? and table_name = ?
        and not is_generated
"""
_FOREIGN_KEYS = """
    select lower(schema_name || '.' || table_name), lower(schema_name || '.' || referenced_table)
    from duckdb_constraints()
    where database_name = current_database() and constraint_type = 'FOREIGN KEY'
        and table_name != referenced_table
"""


def salvage(db: Connection, live: LiveFile) -> None:
    """Fill the empty database `db` with the analyst's objects from the published file.

    DuckDB copies every definition, so defaults, types, indexes and comments are kept. The rows
    are then copied a table at a time, so that a damaged table costs only itself.
    """
    if live.reader is None:
        log.warning("%s cannot be opened, so no table of your own is carried over.", live.path.name)
        return
    ours, theirs = ownership.split(live.reader)
    db.execute(f"attach {literal(live.path)} as old (read_only)")
    if not _copy_definitions(db):
        _copy_only_rows(db, theirs)
        return
    tables = [found for found in theirs if found.kind == "table"]
    waiting = [table for table in tables if table not in _referring_to(db, tables, ours)]
    # A foreign key can make one table wait for another, so they are tried until none succeeds.
    while copied := [table for table in waiting if _copy_rows(db, table)]:
        waiting = [table for table in waiting if table not in copied]
    db.execute("detach old")
    lost = _referring_to(db, tables, ours + waiting)
    lost += [table for table in waiting if table not in lost]
    for table in lost:
        db.execute(f"drop table {table.quoted_name}")
        log.warning("Your table %s could not be carried over.", table.key)
    ownership.drop_ours(db, ours, [found for found in theirs if found not in lost])


def _copy_definitions(db: Connection) -> bool:
    """Create all that the attached file `old` has, with no rows. Return False if that fails."""
    own_name = quoted(scalar(db, "select current_database()"))
    try:
        db.execute(f"copy from database old to {own_name} (schema)")
    except duckdb.Error:  # as it does where a column's default calls a macro
        return False
    return True


def _copy_only_rows(db: Connection, theirs: list[DbObject]) -> None:
    """Copy the analyst's tables without their keys and defaults, and name what is left behind."""
    copied = []
    for table in theirs:
        if table.kind == "table":
            with suppress(duckdb.Error):
                db.execute(f"create schema if not exists {quoted(table.schema_name)}")
                db.execute(f"create table {table.quoted_name} as from old.{table.quoted_name}")
                copied.append(table)
    db.execute("detach old")
    log.warning("Your tables are carried over without their keys, defaults and indexes.")
    for found in theirs:
        if found not in copied:
            log.warning("Your %s %s could not be carried over.", found.kind, found.key)
    ownership.drop_ours(db, [], copied)


def _referring_to(
    db: Connection, tables: list[DbObject], targets: list[DbObject]
) -> list[DbObject]:
    """Return the tables whose foreign keys lead to the targets, each before those it refers to."""
    references = db.execute(_FOREIGN_KEYS).fetchall()
    found: list[DbObject] = []
    keys = {target.key for target in targets}
    while keys := {table for table, referenced in references if referenced in keys}:
        further = [table for table in tables if table.key in keys]
        found = further + [table for table in found if table not in further]
    return found


def _copy_rows(db: Connection, table: DbObject) -> bool:
    """Copy one table's rows, all or none. Return whether they could be read and inserted."""
    columns = ", ".join(map(quoted, scalar(db, _STORED_COLUMNS, table.schema_name, table.name)))
    name = table.quoted_name
    try:
        db.execute(f"insert into {name} ({columns}) select {columns} from old.{name}")
    except duckdb.Error:
        return False
    return True
