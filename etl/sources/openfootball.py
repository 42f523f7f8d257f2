"""openfootball: results and fixtures under CC0, in one file for each league-season."""

import logging
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import date

from etl.archive import envelope
from etl.archive.file_names import digest, json_file_name
from etl.archive.list_choice import MAX_LOST_FIXTURES
from etl.archive.rejected import keep_rejected
from etl.archive.result_choice import latest_download
from etl.archive.stamp import Stamp
from etl.archive.store import Archive
from etl.archive.versions import ResultsVersion, results_version
from etl.errors import BadPayloadError, FailureKind, OutageError, RequestError
from etl.results.acceptance import last_day_to_believe, refuse_unless_usable
from etl.results.season_file import SEASON_FILE, ResultList, read_results
from etl.sources.downloads import Downloader
from etl.sources.http import NotFoundError
from etl.sources.journal import Journal
from etl.sources.plan import is_due_again
from etl.sources.summary import FetchSummary
from etl.understat.leagues import matches_in_season
from etl.understat.payloads import parse
from etl.understat.scope import LeagueSeason, label, season_in_progress, seasons_in_words

log = logging.getLogger(__name__)

FILES = {"EPL": "en", "La_liga": "es", "Bundesliga": "de", "Serie_A": "it", "Ligue_1": "fr"}
LARGEST_FILE_BYTES = 2_000_000
_FAILURES_IN_AN_OUTAGE = 5


def fetch_openfootball(
    archive: Archive,
    journal: Journal,
    scope: list[LeagueSeason],
    url: str,
    today: date,
    recheck: bool,
) -> FetchSummary:
    """Archive the files of the seasons in scope that are due to be read."""
    for league in sorted({league for league, _ in scope} - FILES.keys()):
        log.warning("openfootball does not have %s.", league)
    with closing(Downloader(url, LARGEST_FILE_BYTES)) as downloader:
        source = _Openfootball(downloader, archive, journal, today, recheck)
        try:
            source.read([key for key in scope if key[0] in FILES and source.is_due(key)])
        except OutageError as error:
            source.summary.outage = str(error)
        source.summary.requests = downloader.requests
    return source.summary


@dataclass
class _Openfootball:
    downloader: Downloader
    archive: Archive
    journal: Journal
    today: date
    recheck: bool
    summary: FetchSummary = field(default_factory=FetchSummary)

    def is_due(self, key: LeagueSeason) -> bool:
        last_read, file = self.journal.results_read.get(label(*key), (date.min, ""))
        held = latest_download(self.archive, key)
        if self.recheck or held is None or held.file != file:
            return True
        days = [row.kick_off.date() for row in self.archive.read_results(held).rows]
        return not days or is_due_again(max(days), last_read, self.today)

    def read(self, keys: list[LeagueSeason]) -> None:
        """Read these seasons' files, the newest first. Several failures in a row are an outage."""
        failures: list[str] = []
        absent = []
        for key in sorted(keys, key=lambda key: -key[1]):
            try:
                self._read(key)
            except RequestError as error:
                if isinstance(error, NotFoundError) and not latest_download(self.archive, key):
                    absent.append(key)
                    continue
                if error.body:
                    keep_rejected(
                        self.archive.folder, f"openfootball_{key[0]}_{key[1]}", error.body
                    )
                failures.append(f"{label(*key)}: asked for {_name(key)}, got {error}")
                if len(failures) >= _FAILURES_IN_AN_OUTAGE:
                    raise OutageError(
                        f"{self.downloader.base_url} {error.kind}. {failures[-1]}. What was "
                        "fetched before that is kept."
                    ) from None
            else:
                self.summary.item_failures += failures
                failures.clear()
        self.summary.item_failures += failures
        self._report_absent(absent)

    def _report_absent(self, keys: list[LeagueSeason]) -> None:
        """Name the seasons that it has never had. If it has never had any, the address is wrong."""
        past = [key for key in keys if key[1] < season_in_progress(self.today)]
        coming = [key for key in keys if key not in past]
        if coming:
            log.info("openfootball does not have %s yet.", seasons_in_words(coming))
        if not past:
            return
        message = f"{self.downloader.base_url} has no file for {seasons_in_words(past)}."
        if any(latest_download(self.archive, key) for key in list(self.archive.results)):
            log.warning("%s", message)
        else:
            self.summary.item_failures.append(message)

    def _read(self, key: LeagueSeason) -> None:
        held, body = latest_download(self.archive, key), self.downloader.download(_name(key))
        stamp = Stamp(*key, None, self.archive.next_moment(), self.today, results_only=True)
        try:
            payload = parse(SEASON_FILE, body)
            as_given = read_results(payload, *key)
            refuse_unless_usable(as_given, *key)
        except BadPayloadError as error:
            raise RequestError(FailureKind.CHANGED, f"unexpected data ({error})", body) from None
        premature = []
        if held:
            self._refuse_if_cut_short(held, as_given, body)
            premature = self.archive.read_results(held).premature
        last_day = last_day_to_believe(as_given.rows, premature, self.today)
        stamp = replace(stamp, placeholders_after=last_day)
        results = read_results(payload, *key, stamp.believed_to)
        new = results_version(json_file_name(stamp, body), stamp, results)
        if held is None or digest(body) not in held.file or new.results != held.results:
            self._archive(new, body, results, held)
            held = new
        self.journal.results_read[label(*key)] = self.today, held.file
        self.summary.lists += 1
        self.summary.answered_at = stamp.fetched_at

    def _refuse_if_cut_short(self, held: ResultsVersion, new: ResultList, body: bytes) -> None:
        """Refuse a file that has lost fixtures. Lost results are the source's to take back."""
        held_clubs = {club for row in self.archive.read_results(held).rows for club in row.clubs}
        expected = min(held.fixtures, matches_in_season(*held.stamp.key, held_clubs))
        if len(new.rows) < expected - MAX_LOST_FIXTURES and not self.recheck:
            cause = (
                f"a list of {len(new.rows)} fixtures, where we hold {held.fixtures}. If that is "
                "right, pass --recheck"
            )
            raise RequestError(FailureKind.WRONG_DATA, cause, body)

    def _archive(
        self, new: ResultsVersion, body: bytes, results: ResultList, held: ResultsVersion | None
    ) -> None:
        self.archive.add(envelope.wrap(new.stamp, body), [new])
        season = label(*new.stamp.key)
        if held and new.results < held.results:
            self.summary.oddities.add(
                f"{season}: it takes back {held.results - new.results} results"
            )
        noted = [row for row in results.rows if row.note]
        if noted:
            example = f"{noted[0].description}: {noted[0].note}"
            self.summary.oddities.add(f"{season}: {len(noted)} odd rows, such as {example}")


def _name(key: LeagueSeason) -> str:
    league, season = key
    return f"{season}-{(season + 1) % 100:02d}/{FILES[league]}.1.json"
