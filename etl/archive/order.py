"""When a version came, which decides between versions that are otherwise as good."""

from datetime import datetime

from etl.archive.store import Archive
from etl.archive.versions import Version


def fetch_time(version: Version) -> datetime:
    return version.stamp.fetched_at or datetime.min


def arrival(archive: Archive, version: Version) -> datetime:
    record = archive.import_of.get(version.file)
    return record.imported_at if record else fetch_time(version)


def seniority(archive: Archive, version: Version) -> int:
    """Higher for what was imported earlier. It decides between versions that are as good."""
    record = archive.import_of.get(version.file)
    return -record.import_id if record else 0
