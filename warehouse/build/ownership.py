"""Which objects in the DuckDB file are ours, and taking those out while the analyst's stay.

A public relation is ours if it has the name and the comment that we gave it. One that the analyst
has renamed or made anew is theirs.
"""

import hashlib
import json
import logging
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

import duckdb

from warehouse.build import definitions, schema
from warehouse.build.live_file import quoted
from warehouse.connection import Connection

log = logging.getLogger(__name__)

Signatures = dict[str, tuple[str, list[str]]]
"""By name with its schema: a hash of the kind and comment, and the columns."""


@dataclass(frozen=True)
class DbObject:
    schema_name: str
    name: str
    kind: str
    """table, view, macro or macro table."""
    comment: str | None
    columns: list[str]
    definition: str

    @property
    def key(self) -> str:
        return f"{self.schema_name}.{self.name}".lower()

    @property
    def path(self) -> str:
        return quoted(self.schema_name, self.name)

    @property
    def mark(self) -> str:
        return hashlib.sha256(f"{self.kind} {self.comment}".encode()).hexdigest()[:12]

    def create_as(self, name: str) -> str:
        """The statement that makes a macro again under this name."""
        return f"create macro {quoted(self.schema_name, name)}{self.definition}"


def objects(db: Connection) -> list[DbObject]:
    return [DbObject(*row) for row in db.execute(definitions.step("list_objects")).fetchall()]


def signatures(db: Connection) -> Signatures:
    """Of the relations in `sql/`, as they are in a file where they have just been made."""
    return {o.key: (o.mark, o.columns) for o in objects(db) if o.key in definitions.relations()}


def record_ours(db: Connection) -> None:
    """So that a later version, with other definitions, still knows them for ours."""
    schema.set_state(db, "relations", json.dumps(signatures(db)))


@cache
def of_format_1() -> Signatures:
    """0.1.0 kept no such record."""
    return dict(json.loads(Path(__file__).with_name("format_1.json").read_bytes()))


@cache
def _of_this_version() -> Signatures:
    with duckdb.connect() as empty:
        schema.create_all(empty)
        return signatures(empty)


def split(db: Connection) -> tuple[list[DbObject], list[DbObject]]:
    """Ours, and the analyst's. A table of ours with a column added counts as theirs."""
    try:
        known = [json.loads(schema.get_state(db, "relations") or "")]
    except (duckdb.Error, ValueError):
        known = [of_format_1(), _of_this_version()]

    def is_ours(found: DbObject) -> bool:
        return any(
            found.mark == mark and (found.kind != "table" or {*found.columns} <= {*columns})
            for mark, columns in (each[found.key] for each in known if found.key in each)
        )

    everything = objects(db)
    return [o for o in everything if is_ours(o)], [o for o in everything if not is_ours(o)]


def clear_ours(db: Connection) -> None:
    """Leave only the analyst's objects, and none under a name that we are about to use."""
    ours, theirs = split(db)
    in_the_way = [found for found in theirs if found.key in definitions.relations()]
    with schema.transaction(db):
        _drop_indexes(db, {found.key for found in ours})
        for found in ours:
            db.execute(f"drop {found.kind} {found.path}")
    for found in in_the_way:
        _rename(db, found, {other.key for other in theirs})


def _drop_indexes(db: Connection, tables: set[str]) -> None:
    indexes = "select schema_name, table_name, index_name, sql from duckdb_indexes()"
    for schema_name, table, index, sql in db.execute(indexes).fetchall():
        if f"{schema_name}.{table}".lower() in tables:
            db.execute(f"drop index {quoted(schema_name, index)}")
            log.warning("Your index on %s was dropped, since we remake it. It was: %s", table, sql)


def _rename(db: Connection, found: DbObject, taken: set[str]) -> None:
    endings = (f"_yours{number if number > 1 else ''}" for number in count(1))
    name = found.name + next(end for end in endings if found.key + end not in taken)
    if found.kind.startswith("macro"):
        db.execute(f"{found.create_as(name)}; drop {found.kind} {found.path}")
    else:
        _drop_indexes(db, {found.key})
        db.execute(f"alter {found.kind} {found.path} rename to {quoted(name)}")
    log.warning(
        "The %s %s was made or changed by you, and Shotbase needs its name. It is now %s.",
        *(found.kind, found.name, name),
    )
