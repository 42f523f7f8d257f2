"""Which files of results count for a league-season."""

from contextlib import suppress
from datetime import datetime

from etl.archive.order import fetch_time
from etl.archive.store import Archive, UnusableFileError
from etl.archive.versions import ResultsVersion
from etl.results.season_file import Result
from etl.understat.scope import LeagueSeason


def latest_download(archive: Archive, key: LeagueSeason) -> ResultsVersion | None:
    """The latest that can be read."""
    fetched = [version for version in archive.results.get(key, ()) if version.stamp.fetched_at]
    for version in sorted(fetched, key=fetch_time, reverse=True):
        with suppress(UnusableFileError):
            archive.read_results(version)
            return version
    return None


def chosen_results(archive: Archive, key: LeagueSeason) -> dict[ResultsVersion, list[Result]]:
    """openfootball's latest, and then every import, oldest first."""

    def order(version: ResultsVersion) -> tuple[datetime, str]:
        record = archive.import_of.get(version.file)
        return record.imported_at if record else datetime.max, version.file

    imported = [version for version in archive.results.get(key, ()) if not version.stamp.fetched_at]
    chosen = {}
    for version in filter(None, [latest_download(archive, key), *sorted(imported, key=order)]):
        with suppress(UnusableFileError):
            chosen[version] = archive.read_results(version)
    return chosen
