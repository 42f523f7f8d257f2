"""Prints docs/dictionary.md."""

import duckdb

from warehouse.connection import Connection
from warehouse.database.dictionary import about, about_column, entries
from warehouse.database.schema import create_all


def markdown(db: Connection) -> str:
    lines = [
        "# Data dictionary",
        "",
        "Everything here is in schema `main`, and the same text is in the file as DuckDB comments.",
        "Schema `internal` is not for use. To change this page, edit",
        "`warehouse/database/dictionary.toml` and run",
        "`python -m warehouse.database.dictionary_page > docs/dictionary.md`.",
    ]
    for name, entry in entries()["relations"].items():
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
    empty = duckdb.connect()
    create_all(empty)
    print(markdown(empty))
