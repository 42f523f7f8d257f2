"""published.json, which shows whether the DuckDB file is still just as this code left it.

Only then does a run update the file's tables in place. Otherwise it makes them all again.
"""

import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from warehouse.files import checksum, write_text
from warehouse.home import HomeFolder


@cache
def code_fingerprint() -> str:
    """Of everything that decides what the tables hold."""
    root, digest = Path(__file__).parents[2], hashlib.sha256()
    for package in ("etl", "sql", "warehouse"):
        for path in sorted((root / package).rglob("*")):
            if path.suffix in (".py", ".sql", ".csv", ".toml"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _text(file: Path) -> str:
    return json.dumps({"code": code_fingerprint(), "file": checksum(file)})


def write(home: HomeFolder, file: Path) -> None:
    write_text(home.receipt, _text(file))


def covers(home: HomeFolder, file: Path) -> bool:
    with suppress(FileNotFoundError):
        return home.receipt.read_bytes() == _text(file).encode()
    return False
