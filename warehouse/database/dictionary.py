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
    """Return a relation's description: what a row is, its key, and any other remarks."""
    entry = entries()["relations"][relation]
    sentences = []
    if "row" in entry:
        sentences.append(f"One row per {entry['row']}. Key: {entry['key']}.")
    if "about" in entry:
        sentences.append(entry["about"])
    return " ".join(sentences)


def about_column(relation: str, column: str) -> str:
    """Return a column's description. A relation's own wording comes before the general one."""
    own_wording = entries()["relations"][relation].get("columns", {})
    return str(own_wording.get(column) or entries()["columns"][column])
