"""The latest replies that were refused, kept for a person to look at. Nothing reads them."""

import gzip
import re
from datetime import UTC, datetime
from pathlib import Path

from etl.files import write_atomically

MAX_BYTES = 20_000_000
MAX_FILES = 200
_NAME = re.compile(r"\d{8}T\d{12}_\w*\.gz")


def keep_rejected(archive: Path, description: str, body: bytes) -> None:
    """Save a refused reply under the time and its description. The oldest ones make room."""
    folder, name = archive / "rejected", re.sub(r"\W", "", description)[:40]
    file = folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}_{name}.gz"
    write_atomically(file, gzip.compress(body), durable=False)
    newest_first = sorted((p for p in folder.iterdir() if _NAME.fullmatch(p.name)), reverse=True)
    total_bytes = 0
    for count, path in enumerate(newest_first, 1):
        total_bytes += path.stat().st_size
        if total_bytes > MAX_BYTES or count > MAX_FILES:
            path.unlink()
