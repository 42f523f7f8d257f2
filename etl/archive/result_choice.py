"""Which files of results count for a league-season, and in what order."""

from contextlib import suppress
from datetime import datetime

from etl.archive.list_choice import latest_fetched
from etl.archive.store import Archive, UnusableFileError
from etl.archive.versions import ResultsVersion, fetch_time
from etl.results.season_file import ResultList
from etl.understat.scope import LeagueSeason


def latest_download(archive: Archive, key: LeagueSeason) -> ResultsVersion | None:
    """Return the latest of openfootball's files that can be read."""
    while latest := latest_fetched(archive.results.get(key, [])):
        with suppress(UnusableFileError):
            archive.read_results(latest)
            return latest
    return None


def chosen_results(archive: Archive, key: LeagueSeason) -> dict[ResultsVersion, ResultList]:
    """Return the rows of openfootball's latest file, and then of every import, oldest first."""

    def import_order(version: ResultsVersion) -> tuple[datetime, str]:
        record = archive.import_of(version.file)
        # A file with no record belongs to the import that is under way.
        return record.imported_at if record else datetime.max, version.file

    download = latest_download(archive, key)
    versions = [download] if download else []
    imported = [version for version in archive.results.get(key, []) if not version.stamp.fetched_at]
    chosen = {}
    for version in versions + sorted(imported, key=import_order):
        with suppress(UnusableFileError):
            chosen[version] = archive.read_results(version)
    return chosen


def superseded_downloads(archive: Archive, key: LeagueSeason) -> list[ResultsVersion]:
    """Return openfootball's earlier files that have a name of a club which no later one has."""
    downloads = [version for version in archive.results.get(key, []) if version.stamp.fetched_at]
    newest_first = sorted(downloads, key=fetch_time, reverse=True)
    if not downloads:
        return []
    found, names = [], set(newest_first[0].clubs)
    for version in newest_first[1:]:
        if not version.clubs <= names:
            found.append(version)
            names |= version.clubs
    return found
