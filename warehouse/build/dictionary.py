"""The one description of each public relation and column."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FILE = Path(__file__).with_suffix(".toml")


@cache
def entries() -> dict[str, Any]:
    return tomllib.loads(FILE.read_text(encoding="utf-8"))


def about(relation: str) -> str:
    entry = entries()["relations"][relation]
    parts = [f"One row per {entry['row']}. Key: {entry['key']}."] if "row" in entry else []
    return " ".join([*parts, entry.get("about", "")]).strip()


def about_column(relation: str, column: str) -> str:
    """A relation's own wording if it has one, else the column's."""
    own = entries()["relations"][relation].get("columns", {})
    return str(own.get(column) or entries()["columns"][column])
