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
_CREATE = re.compile(r"\s*create or replace (table|view|macro) ((?:main|internal)\.\w+)( as\b)?")


@dataclass(frozen=True)
class Relation:
    name: str
    """With its schema."""
    kind: str
    sql: str
    query: str | None
    """What a view shows, or a derived table stores."""
    inputs: frozenset[str]

    @property
    def short_name(self) -> str:
        return self.name.partition(".")[2]

    @property
    def is_public(self) -> bool:
        return self.name.startswith("main.")

    @property
    def is_derived(self) -> bool:
        return self.kind == "table" and self.query is not None


@cache
def relations(folder: Path = SQL) -> dict[str, Relation]:
    """Each one after all that it reads."""
    paths = [p for p in sorted(folder.glob("*/*.sql")) if p.parent.name != "steps"]
    found = {r.name: r for r in (_read(path, {p.stem for p in paths}) for path in paths)}
    for relation in found.values():
        if unknown := relation.inputs - found.keys():
            raise ValueError(f"{relation.name} reads {min(unknown)}, which no file defines")
    order = TopologicalSorter({name: sorted(found[name].inputs) for name in found})
    return {name: found[name] for name in order.static_order()}


def _read(path: Path, names: set[str]) -> Relation:
    """`names` are those of all the relations."""
    sql = Template(path.read_text(encoding="utf-8")).safe_substitute(pitch.FOR_SQL)
    code = _COMMENT_OR_TEXT.sub(lambda found: " " * len(found[0]), sql).lower()
    head = _CREATE.match(code)
    if not head or not head[2].endswith(f".{path.stem}") or ";" in code.rstrip()[:-1]:
        raise ValueError(f"{path} must be one `create or replace` of main or internal.{path.stem}")
    used = re.findall(r"\b(?:from|join)\s+(\w+)\b(?!\.)|(?<![.\w])(\w+)\(", code)
    ctes = set(re.findall(r"(\w+) as \(", code))
    if bare := names.intersection(map("".join, used)) - ctes:
        raise ValueError(f"{path} must write {min(bare)} with its schema")
    kind = "macro table" if head[1] == "macro" and ") as table" in code else head[1]
    inputs = frozenset(re.findall(r"\b(?:main|internal)\.\w+", code)) - {head[2]}
    return Relation(head[2], kind, sql, sql[head.end() :] if head[3] else None, inputs)


@cache
def step(name: str) -> str:
    """The statements in `sql/steps` under this name."""
    return (SQL / "steps" / f"{name}.sql").read_text(encoding="utf-8")


def public_tables_and_views() -> list[str]:
    wanted = (r for r in relations().values() if r.is_public and r.kind in ("table", "view"))
    return sorted(relation.short_name for relation in wanted)


@cache
def fingerprint() -> str:
    """Changes with the definition of any relation."""
    files = (path for path in sorted(SQL.glob("*/*.sql")) if path.parent.name != "steps")
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
