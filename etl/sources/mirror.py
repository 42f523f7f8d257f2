"""The mirror: pannadata's copy of Understat, and then worldfootballR's for what still lacks."""

import logging
from contextlib import closing
from dataclasses import dataclass, field

from etl.archive.file_names import MIRROR, kind_of
from etl.archive.match_choice import chosen_by_season
from etl.archive.stamp import Stamp
from etl.archive.status import JudgedMatch, Status
from etl.archive.store import Archive
from etl.errors import FailureKind, OutageError, RequestError
from etl.importers.archive_files import archive_files
from etl.importers.contents import Contents
from etl.importers.errors import RefusedError, UnrelatedError
from etl.progress import Tracker
from etl.sources import PANNADATA_URL, WORLDFOOTBALLR_URL
from etl.sources.copies import Copy, Pannadata, WorldfootballR
from etl.sources.downloads import Downloader
from etl.sources.journal import Journal
from etl.sources.summary import FetchSummary
from etl.understat.leagues import has_every_fixture
from etl.understat.scope import LeagueSeason, seasons_in_words

log = logging.getLogger(__name__)

_MATCHES_NAMED = 100


@dataclass(frozen=True)
class Failure:
    """A download that gave nothing."""

    copy: Copy
    seasons: list[LeagueSeason]
    cause: str
    is_transient: bool
    """The host was down. Otherwise the file is absent or was refused, and will be tomorrow too."""


def fetch_mirror(
    archive: Archive,
    journal: Journal,
    scope: list[LeagueSeason],
    folder_url: str | None,
    recheck: bool,
    track: Tracker,
) -> FetchSummary:
    """Archive what the two copies can add to the seasons in scope.

    `folder_url` is a folder that stands in for both releases.
    """
    with (
        closing(Downloader(folder_url or PANNADATA_URL)) as first,
        closing(Downloader(folder_url or WORLDFOOTBALLR_URL)) as second,
    ):
        mirror = _Mirror(archive, journal, Pannadata(first), WorldfootballR(second), recheck, track)
        try:
            mirror.fill(scope)
        except OutageError as error:
            mirror.summary.outage = str(error)
        mirror.report(scope)
        mirror.summary.requests = first.requests + second.requests
    return mirror.summary


@dataclass
class _Mirror:
    archive: Archive
    journal: Journal
    pannadata: Pannadata
    worldfootballr: WorldfootballR
    recheck: bool
    track: Tracker
    summary: FetchSummary = field(default_factory=FetchSummary)
    failures: list[Failure] = field(default_factory=list)
    match_ids: set[int] = field(default_factory=set)
    """The matches whose shots either copy has given."""

    def fill(self, scope: list[LeagueSeason]) -> None:
        if due := self._due(self.pannadata, scope):
            self._take(self.pannadata, due)
        due = self._due(self.worldfootballr, scope)
        for league in dict.fromkeys(league for league, _ in due):
            self._take(self.worldfootballr, [key for key in due if key[0] == league])

    def _due(self, copy: Copy, scope: list[LeagueSeason]) -> list[LeagueSeason]:
        """Return the seasons to which this copy could add something."""
        if not self.recheck:
            taken = self._taken_from(copy)
            scope = [
                key for key in scope if key not in taken and not self._is_known_to_lack(copy, key)
            ]
        held = chosen_by_season(self.archive) if scope else {}
        return [
            key
            for key in scope
            if lacks_shots(held[key]) or (copy.has_line_ups and lacks_line_ups(held[key]))
        ]

    def _taken_from(self, copy: Copy) -> set[LeagueSeason]:
        """Return the seasons of which the archive has this copy's file."""
        return {
            entry.stamp.key
            for file, entry in self.archive.files.items()
            if entry.stamp.from_mirror and kind_of(file) is copy.file_kind
        }

    def _is_known_to_lack(self, copy: Copy, key: LeagueSeason) -> bool:
        """Whether an earlier download has shown that the copy does not have this season."""
        league, season = key
        offered = self.journal.mirror_seasons.get(copy.url_for(league))
        return offered is not None and season not in offered

    def _take(self, copy: Copy, wanted: list[LeagueSeason]) -> None:
        """Download these seasons from one copy, and archive them."""
        stored: list[LeagueSeason] = []
        try:
            download = copy.download(wanted, self.archive.shot_ids, self.track)
            for contents in download.contents:
                stored += self._store(copy, contents)
        except RequestError as error:
            cause = f"asked {copy.downloader.base_url}, got {error}"
            self.failures.append(Failure(copy, wanted, cause, error.kind is FailureKind.DOWN))
            return
        except (RefusedError, UnrelatedError) as error:
            cause = f"what {copy.downloader.base_url} sent was refused: {error}"
            not_stored = [key for key in wanted if key not in stored]
            self.failures.append(Failure(copy, not_stored, cause, is_transient=False))
            return
        # A season of which nothing could be used counts as absent, or each run would ask again.
        offered = download.offered - (set(wanted) - set(stored))
        for league in {league for league, _ in wanted}:
            seasons = {season for other, season in offered if other == league}
            self.journal.mirror_seasons[copy.url_for(league)] = seasons

    def _store(self, copy: Copy, contents: Contents) -> list[LeagueSeason]:
        """Archive one league's matches, a file for each season. Return those seasons."""
        stamps = []
        for match in contents.matches:
            assert match.league and match.implied
            stamps.append(Stamp(match.league, match.implied.season, from_mirror=True))
        for content, versions in archive_files(contents, stamps, MIRROR):
            self.archive.add(content, versions)
        self.match_ids.update(match.match_id for match in contents.matches if match.tally.has_shots)
        self.summary.matches = len(self.match_ids)
        self.summary.oddities |= contents.oddities
        for line in contents.left_out[:_MATCHES_NAMED]:
            log.warning("In %s's copy, %s.", copy.name, line)
        if len(contents.left_out) > _MATCHES_NAMED:
            more = len(contents.left_out) - _MATCHES_NAMED
            log.warning("In %s's copy, %s more matches are odd.", copy.name, f"{more:,}")
        return list({stamp.key for stamp in stamps})

    def report(self, scope: list[LeagueSeason]) -> None:
        """Say what the copies lack, and decide which failed downloads are problems.

        A folder may hold only one of the copies, so an absent or refused file is a problem only
        if it leaves a season with no shots at all.
        """
        copies = (self.pannadata, self.worldfootballr)
        absent = [key for key in scope if any(self._is_known_to_lack(copy, key) for copy in copies)]
        held = chosen_by_season(self.archive) if absent or self.failures else {}

        def has_no_shots(key: LeagueSeason) -> bool:
            return not any(match.version for match in held[key])

        if empty := [key for key in absent if has_no_shots(key)]:
            log.warning("The mirror does not have %s.", seasons_in_words(empty))
        for copy in copies:
            failures = [failure for failure in self.failures if failure.copy is copy]
            if not failures:
                continue
            failed = [key for failure in failures for key in failure.seasons]
            causes = "; ".join(dict.fromkeys(failure.cause for failure in failures))
            loss = "line-ups" if copy.has_line_ups else "shots"
            message = f"{copy.name}'s copy gave no {loss} for {seasons_in_words(failed)}: {causes}."
            is_down = any(failure.is_transient for failure in failures)
            if is_down or any(has_no_shots(key) for key in failed if key not in absent):
                self.summary.item_failures.append(message)
            else:
                log.warning("%s", message)


def lacks_shots(season: list[JudgedMatch]) -> bool:
    """Whether a fixture is unknown, or a played one lacks the shots that Understat has for it."""
    if not has_every_fixture([match.fixture for match in season]):
        return True
    return not all(map(_has_all_there_is, season))


def _has_all_there_is(match: JudgedMatch) -> bool:
    if match.is_reliable or match.status in (Status.NOT_PLAYED, Status.NO_SHOTS):
        return True
    # These are faulty, but they are known to be all that Understat has.
    version = match.version
    return version is not None and (version.stamp.origin == "source" or version.has_listed_xg)


def lacks_line_ups(season: list[JudgedMatch]) -> bool:
    """Whether a match has no line-up, other than one that came so from Understat itself."""
    versions = [match.version for match in season if match.version]
    return any(
        version.tally.has_shots
        and not version.tally.has_line_up
        and version.stamp.origin != "source"
        for version in versions
    )
