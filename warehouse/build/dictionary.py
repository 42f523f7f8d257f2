"""The one description of each public relation and column, as comments and as a docs page."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from warehouse.connection import Connection

FILE = Path(__file__).with_suffix(".toml")


@cache
def _entries() -> dict[str, Any]:
    return tomllib.loads(FILE.read_text(encoding="utf-8"))


def about(relation: str) -> str:
    entry = _entries()["relations"][relation]
    parts = [f"One row per {entry['row']}. Key: {entry['key']}."] if "row" in entry else []
    return " ".join([*parts, entry.get("about", "")]).strip()


def about_column(relation: str, column: str) -> str:
    """A relation's own wording if it has one, else the column's."""
    entries = _entries()
    own = entries["relations"][relation].get("columns", {})
    return str(own.get(column) or entries["columns"][column])


def markdown(db: Connection) -> str:
    lines = [
        "# Data dictionary",
        "",
        "Everything here is in schema `main`, and the same text is in the file as DuckDB comments.",
        "Schema `internal` is not for use. To change this page, edit",
        "`warehouse/build/dictionary.toml` and run",
        "`python -m warehouse.build.dictionary > docs/dictionary.md`.",
    ]
    for name, entry in _entries()["relations"].items():
        lines += ["", f"## {name}", ""]
        if "call" in entry:
            lines += [f"`{entry['call']}`", ""]
        lines.append(about(name))
        if "call" not in entry:
            lines += ["", "| Column | Type | Meaning |", "|---|---|---|"]
            lines += [
                f"| `{column}` | {kind.lower()} | {about_column(name, column)} |"
                for column, kind, *_ in db.execute(f"describe {name}").fetchall()
            ]
    return "\n".join(lines)


if __name__ == "__main__":
    import duckdb

    from warehouse.build.schema import create_all

    with duckdb.connect() as empty:
        create_all(empty)
        print(markdown(empty))
