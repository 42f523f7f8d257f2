"""Which objects in the DuckDB file are ours, and taking those out while the analyst's stay.

A public relation is ours if it has the name and the comment that we gave it. One that the analyst
has renamed or made anew is theirs.
"""

import hashlib
import json
import logging
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from warehouse.connection import Connection, literal, quoted, scalar
from warehouse.database import definitions, schema

log = logging.getLogger(__name__)

Signatures = dict[str, tuple[str, list[str]]]
"""For each relation's name with its schema: a hash of its kind and comment, and its columns."""


@dataclass(frozen=True)
class DbObject:
    schema_name: str
    name: str
    kind: str
    """table, view, macro or macro table."""
    comment: str | None
    columns: list[str]

    @property
    def key(self) -> str:
        return f"{self.schema_name}.{self.name}".lower()

    @property
    def quoted_name(self) -> str:
        return quoted(self.schema_name, self.name)

    @property
    def comment_hash(self) -> str:
        return hashlib.sha256(f"{self.kind} {self.comment}".encode()).hexdigest()[:12]


def list_objects(db: Connection) -> list[DbObject]:
    return [DbObject(*row) for row in db.execute(definitions.step("list_objects")).fetchall()]


@cache
def current_signatures() -> Signatures:
    """Return the signatures of the relations that this version makes."""
    with duckdb.connect() as empty:
        schema.create_all(empty)
        return _signatures_in(empty)


def _signatures_in(db: Connection) -> Signatures:
    ours = (found for found in list_objects(db) if found.key in definitions.relations())
    return {found.key: (found.comment_hash, found.columns) for found in ours}


def record_ours(db: Connection) -> None:
    """Note the relations that have just been made, so that a later version knows them for ours."""
    schema.set_state(db, "relations", json.dumps(_signatures_in(db)))


def split(db: Connection) -> tuple[list[DbObject], list[DbObject]]:
    """Return our objects and the analyst's. A table of ours with a column added is theirs."""
    try:
        signatures = json.loads(schema.get_state(db, "relations") or "")
    except (duckdb.Error, ValueError):  # the analyst has dropped or changed that note
        signatures = current_signatures()
    everything = list_objects(db)
    ours = [found for found in everything if _is_ours(found, signatures)]
    return ours, [found for found in everything if found not in ours]


def _is_ours(found: DbObject, signatures: Signatures) -> bool:
    if found.key not in signatures:
        return False
    comment_hash, columns = signatures[found.key]
    has_new_columns = found.kind == "table" and not set(found.columns) <= set(columns)
    return found.comment_hash == comment_hash and not has_new_columns


def drop_ours(db: Connection, ours: list[DbObject], theirs: list[DbObject]) -> None:
    """Drop our objects, and rename any of the analyst's that has a name that we need."""
    with schema.transaction(db):
        _drop_indexes(db, {found.key for found in ours})
        for found in ours:
            db.execute(f"drop {found.kind} {found.quoted_name}")
    taken = {found.key for found in theirs}
    for found in theirs:
        if found.key in definitions.relations():
            _rename(db, found, _free_name(found, taken))


def _drop_indexes(db: Connection, tables: set[str]) -> None:
    indexes = "select schema_name, table_name, index_name, sql from duckdb_indexes()"
    for schema_name, table, index, sql in db.execute(indexes).fetchall():
        if f"{schema_name}.{table}".lower() in tables:
            db.execute(f"drop index {quoted(schema_name, index)}")
            log.warning("Your index on %s was dropped, since we remake it. It was: %s", table, sql)


def _free_name(found: DbObject, taken: set[str]) -> str:
    """Return the object's name with `_yours` added, and a number too if that is taken."""
    ending, number = "_yours", 1
    while found.key + ending in taken:
        number += 1
        ending = f"_yours{number}"
    return found.name + ending


def _rename(db: Connection, found: DbObject, name: str) -> None:
    if found.kind.startswith("macro"):  # DuckDB cannot rename a macro
        db.execute(f"create macro {quoted(found.schema_name, name)} {_macro_body(db, found)}")
        db.execute(f"drop {found.kind} {found.quoted_name}")
    else:
        _drop_indexes(db, {found.key})
        db.execute(f"alter {found.kind} {found.quoted_name} rename to {quoted(name)}")
    log.warning(
        "The %s %s was made or changed by you, and Shotbase needs its name. It is now %s.",
        found.kind,
        found.name,
        name,
    )


def _macro_body(db: Connection, macro: DbObject) -> str:
    """Return what follows the name in the statement that creates a macro.

    Only an export shows the parameters' defaults, so an empty copy of the database is exported.
    """
    own_name = quoted(scalar(db, "select current_database()"))
    with TemporaryDirectory(prefix="shotbase-") as folder:
        db.execute(f"attach ':memory:' as empty; copy from database {own_name} to empty (schema)")
        db.execute(f"export database empty to {literal(folder)}; detach empty")
        script = Path(folder, "schema.sql").read_text(encoding="utf-8")
    prefix = "" if macro.schema_name == "main" else rf"{macro.schema_name}\."
    start = re.compile(rf'\s*CREATE MACRO {prefix}"?{macro.name}"? ', re.IGNORECASE)
    statements = (statement.query for statement in db.extract_statements(script))
    return next(start.sub("", sql, count=1) for sql in statements if start.match(sql))
