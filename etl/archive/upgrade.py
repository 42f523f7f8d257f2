"""Bringing an archive of format 1 up to date. Nothing else in `etl` knows of that format."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from etl.archive.catalogue import Entry
from etl.archive.file_names import IMPORTED
from etl.archive.imports import ImportRecord
from etl.archive.list_choice import all_listed
from etl.archive.store import Archive
from etl.understat.scope import LeagueSeason


def upgrade(folder: Path) -> None:
    """Give what 0.1.0 imported the records that it did not keep: one for each league-season.

    The files stay where they are. It is safe to do this again.
    """
    archive = Archive(folder)
    # These imports came before all else, whatever a copy of the home has done to the files' times.
    arrivals = [entry.stamp.fetched_at for entry in archive.files.values()]
    arrivals += [record.imported_at for record in archive.imports]
    latest = min(filter(None, arrivals), default=datetime.max) - timedelta(seconds=1)
    for (league, season), entries in sorted(_unrecorded_imports(archive).items()):
        first_change = min(entry.changed_ns for entry in entries) / 1e9
        written_at = datetime.fromtimestamp(first_change, UTC).replace(tzinfo=None)
        record = ImportRecord(
            import_id=f"{league}_{season}",
            imported_at=min(written_at, latest),
            paths=[],
            matches=len({version.match_id for entry in entries for version in entry.matches}),
            lists=sum(entry.listed is not None for entry in entries),
            files=[entry.file for entry in entries],
        )
        archive.record_import(record)
    archive.save()


def _unrecorded_imports(archive: Archive) -> dict[LeagueSeason, list[Entry]]:
    listed, by_season = all_listed(archive), defaultdict(list)
    for file, entry in archive.files.items():
        stamp = entry.stamp
        if (
            stamp.origin == "import"
            and not file.startswith(IMPORTED)
            and not archive.import_of(file)
        ):
            fixture = listed.get(stamp.match_id) if stamp.match_id else None
            by_season[(fixture.league, fixture.season) if fixture else stamp.key].append(entry)
    return by_season
