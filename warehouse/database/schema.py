"""Creating our relations in a database, filling them, and remaking those that are derived."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import duckdb

from warehouse.connection import Connection, literal, quoted, scalar
from warehouse.database import dictionary
from warehouse.database.definitions import Relation, fingerprint, relations


@contextmanager
def transaction(db: Connection) -> Iterator[None]:
    """Commit the block's statements as one, or none of them. It is also much faster than many."""
    db.begin()
    try:
        yield
    except BaseException:
        with suppress(duckdb.Error):
            db.rollback()
        raise
    db.commit()


def create_all(db: Connection) -> None:
    """Create all our relations, empty. What an analyst has made is not touched."""
    db.execute("create schema if not exists internal")
    with transaction(db):
        for relation in relations().values():
            _create(db, relation)
        set_state(db, "schema", fingerprint())


def create_as_views(db: Connection, name: str, given: set[str]) -> None:
    """Create one relation and all that it reads as views. The `given` ones are there already."""
    needed = {name}
    for relation in reversed(relations().values()):
        if relation.name in needed - given:
            needed |= relation.inputs
    for relation in relations().values():
        if relation.name not in needed - given:
            continue
        if relation.query:
            db.execute(f"create view {relation.name} as {relation.query}")
        else:
            db.execute(relation.sql)


def refresh(db: Connection, changed: Iterable[str]) -> None:
    """Remake the derived tables that read the changed tables, however indirectly."""
    stale = set(changed)
    for relation in relations().values():
        if relation.inputs & stale:
            stale.add(relation.name)
            if relation.is_derived:
                with transaction(db):
                    _create(db, relation)


def _create(db: Connection, relation: Relation) -> None:
    """Create or replace a relation. A public one gets the dictionary's words as comments."""
    db.execute(relation.sql)
    if not relation.is_public:
        return
    name, kind = relation.short_name, relation.kind
    comments = [f"comment on {kind} {relation.name} is {literal(dictionary.about(name))}"]
    if kind in ("table", "view"):
        for column in db.table(relation.name).columns:
            text = literal(dictionary.about_column(name, column))
            comments.append(f"comment on column {relation.name}.{quoted(column)} is {text}")
    db.execute(";".join(comments))


def insert(db: Connection, table: str, rows: Any) -> None:
    """Add the rows of a pandas or Arrow table, matching columns by name."""
    if len(rows):
        db.register("incoming_rows", rows)
        db.execute(f"insert into {table} by name from incoming_rows")
        db.unregister("incoming_rows")


def clear(db: Connection, table: str) -> None:
    """Empty a table by making it anew, which frees its blocks as deleting rows may not."""
    if scalar(db, f"select exists (from {table})"):
        with transaction(db):
            _create(db, relations()[table])


def replace_rows(db: Connection, table: str, rows: Any) -> None:
    clear(db, table)
    insert(db, table, rows)


def get_state(db: Connection, name: str) -> str | None:
    """Return a value from `internal.state`, where the file keeps notes about itself."""
    value = scalar(db, f"select value from internal.state where name = {literal(name)}")
    return str(value) if value else None


def set_state(db: Connection, name: str, value: str) -> None:
    db.execute(f"delete from internal.state where name = {literal(name)}")
    db.execute(f"insert into internal.state values ({literal(name)}, {literal(value)})")
