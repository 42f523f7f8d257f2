"""Creating our relations in a database, filling them, and remaking those that are derived."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import duckdb

from warehouse.build import dictionary
from warehouse.build.definitions import Relation, fingerprint, relations
from warehouse.connection import Connection, literal, scalar


@contextmanager
def transaction(db: Connection) -> Iterator[None]:
    """Commit the block as one. For speed: many small commits would each be written to the log."""
    db.begin()
    try:
        yield
    except BaseException:
        with suppress(duckdb.Error):
            db.rollback()
        raise
    db.commit()


def create_all(db: Connection) -> None:
    """Everything of ours, empty. What an analyst has made is not touched."""
    db.execute("create schema if not exists internal")
    with transaction(db):
        for relation in relations().values():
            _create(db, relation)
    set_state(db, "schema", fingerprint())


def create_as_views(db: Connection, name: str, given: set[str]) -> None:
    """One relation and all that it reads, but for the `given` ones, which are there already."""
    needed = {name}
    for relation in reversed(relations().values()):
        if relation.name in needed - given:
            needed |= relation.inputs
    for r in relations().values():
        if r.name in needed - given:
            db.execute(f"create view {r.name} as {r.query}" if r.query else r.sql)


def refresh(db: Connection, changed: Iterable[str]) -> None:
    """Remake the derived tables that read these tables, however indirectly."""
    stale = set(changed)
    for relation in relations().values():
        if relation.inputs & stale:
            stale.add(relation.name)
            if relation.is_derived:
                _create(db, relation)


def _create(db: Connection, relation: Relation) -> None:
    db.execute(relation.sql)
    if not relation.is_public:
        return
    name, kind = relation.short_name, relation.kind
    comments = [f"comment on {kind} {relation.name} is {literal(dictionary.about(name))}"]
    if kind in ("table", "view"):
        comments += [
            f'comment on column {relation.name}."{column}" is '
            + literal(dictionary.about_column(name, column))
            for column in db.table(relation.name).columns
        ]
    db.execute(";".join(comments))


def insert(db: Connection, table: str, rows: Any) -> None:
    """Add a pandas or Arrow table's rows, matching columns by name."""
    if len(rows):
        db.register("incoming_rows", rows)
        db.execute(f"insert into {table} by name from incoming_rows")
        db.unregister("incoming_rows")


def replace_rows(db: Connection, table: str, rows: Any) -> None:
    # A new table frees the old one's blocks, which deleting rows does not always do.
    _create(db, relations()[table])
    insert(db, table, rows)


def get_state(db: Connection, name: str) -> str | None:
    value = scalar(db, f"select value from internal.state where name = {literal(name)}")
    return str(value) if value else None


def set_state(db: Connection, name: str, value: str) -> None:
    db.execute(f"delete from internal.state where name = {literal(name)}")
    db.execute(f"insert into internal.state values ({literal(name)}, {literal(value)})")
