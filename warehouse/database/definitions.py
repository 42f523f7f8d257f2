"""Reading `sql/`: the relation that each file defines, and the relations that it reads."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from string import Template

from warehouse import pitch

SQL = Path(__file__).parents[2] / "sql"
_COMMENT_OR_TEXT = re.compile(r"--[^\n]*|/\*.*?\*/|'(?:[^']|'')*'", re.DOTALL)
_CREATE = re.compile(
    r"\s*create or replace (?P<kind>table|view|macro) (?P<name>(?:main|internal)\.\w+)"
    r"(?P<has_query> as\b)?"
)
_NAME_WITH_SCHEMA = re.compile(r"\b(?:main|internal)\.\w+")
_TABLE_WITHOUT_SCHEMA = re.compile(r"\b(?:from|join)\s+(\w+)\b(?!\.)")
_CALL_WITHOUT_SCHEMA = re.compile(r"(?<![.\w])(\w+)\(")
_CTE = re.compile(r"(\w+) as \(")


@dataclass(frozen=True)
class Relation:
    name: str
    """With its schema, as in `main.shots`."""
    kind: str
    """table, view, macro or macro table."""
    sql: str
    query: str | None
    """What a view shows, or a derived table stores. None for a macro, or a table that is loaded."""
    inputs: frozenset[str]
    """The names of the relations that it reads."""

    @property
    def short_name(self) -> str:
        return self.name.partition(".")[2]

    @property
    def is_public(self) -> bool:
        return self.name.startswith("main.")

    @property
    def is_derived(self) -> bool:
        return self.kind == "table" and self.query is not None


def _relation_files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*/*.sql")) if path.parent.name != "steps"]


@cache
def relations(folder: Path = SQL) -> dict[str, Relation]:
    """Return every relation by name, each after all those that it reads."""
    paths = _relation_files(folder)
    short_names = {path.stem for path in paths}
    found = {relation.name: relation for relation in (_read(path, short_names) for path in paths)}
    for relation in found.values():
        if unknown := relation.inputs - found.keys():
            raise ValueError(f"{relation.name} reads {min(unknown)}, which no file defines")
    order = TopologicalSorter({name: sorted(found[name].inputs) for name in found})
    return {name: found[name] for name in order.static_order()}


def _read(path: Path, short_names: set[str]) -> Relation:
    """Read one file. It must write the schema before each of `short_names` that it uses."""
    sql = Template(path.read_text(encoding="utf-8")).safe_substitute(pitch.FOR_SQL)
    # Comments and strings become blanks of the same length, so positions still fit `sql`.
    code = _COMMENT_OR_TEXT.sub(lambda found: " " * len(found[0]), sql).lower()
    head = _CREATE.match(code)
    if not head or not head["name"].endswith(f".{path.stem}") or ";" in code.rstrip()[:-1]:
        raise ValueError(f"{path} must be one `create or replace` of main or internal.{path.stem}")
    unqualified = {*_TABLE_WITHOUT_SCHEMA.findall(code), *_CALL_WITHOUT_SCHEMA.findall(code)}
    if ours := (unqualified & short_names) - set(_CTE.findall(code)):
        raise ValueError(f"{path} must write {min(ours)} with its schema")
    is_table_macro = head["kind"] == "macro" and ") as table" in code
    return Relation(
        name=head["name"],
        kind="macro table" if is_table_macro else head["kind"],
        sql=sql,
        query=sql[head.end() :] if head["has_query"] else None,
        inputs=frozenset(_NAME_WITH_SCHEMA.findall(code)) - {head["name"]},
    )


@cache
def step(name: str) -> str:
    """Return the statements in the file of this name in `sql/steps`."""
    return (SQL / "steps" / f"{name}.sql").read_text(encoding="utf-8")


def public_tables_and_views() -> list[str]:
    return sorted(
        relation.short_name
        for relation in relations().values()
        if relation.is_public and relation.kind in ("table", "view")
    )


@cache
def fingerprint() -> str:
    """Return a hash that changes with the definition of any relation."""
    texts = [path.read_text(encoding="utf-8") for path in _relation_files(SQL)]  # with any line end
    return hashlib.sha256(repr((texts, pitch.FOR_SQL)).encode()).hexdigest()
