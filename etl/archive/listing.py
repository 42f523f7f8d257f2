"""Listing the archive's files without reading them."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from etl.archive import imports
from etl.archive.file_names import FOLDERS, kind_of
from etl.files import DRAFT_ENDING


def list_files(archive: Path) -> Iterator[tuple[str, os.stat_result]]:
    """Yield the path inside the archive, and the size and times, of each of our files."""
    for top in FOLDERS:
        for folder in sorted(archive.glob(f"{top}/*/")):
            for found in sorted(os.scandir(folder), key=lambda found: found.name):
                if kind_of(found.name):
                    yield f"{top}/{folder.name}/{found.name}", found.stat()


def remove_unfinished_files(archive: Path) -> None:
    """Delete the drafts of archive files that a killed run left behind."""
    for top in FOLDERS:
        for draft in archive.glob(f"{top}/*/*{DRAFT_ENDING}"):
            if kind_of(draft.name.removesuffix(DRAFT_ENDING)):
                draft.unlink()


def fingerprint(archive: Path) -> str:
    """Return a hash that changes when a file or an import's record is added, changed or removed."""
    digest = hashlib.sha256()
    for file, stat in list_files(archive):
        digest.update(f"{file} {stat.st_size} {stat.st_mtime_ns}\n".encode())
    for record in (*imports.record_paths(archive), *imports.withdrawal_paths(archive)):
        digest.update(record.read_bytes())
    return digest.hexdigest()
