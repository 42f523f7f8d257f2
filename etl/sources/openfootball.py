"""openfootball: results and fixtures under CC0, in one file for each league-season."""

import logging
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date

from etl.archive import envelope
from etl.archive.file_names import digest, json_file_name
from etl.archive.rejected import keep_rejected
from etl.archive.result_choice import latest_download
from etl.archive.stamp import Stamp
from etl.archive.store import Archive
from etl.archive.versions import results_version
from etl.errors import BadPayloadError, FailureKind, OutageError, RequestError
from etl.results.season_file import SEASON_FILE, read_results
from etl.sources.downloads import Downloader
from etl.sources.http import NotFoundError
from etl.sources.journal import Journal
from etl.sources.plan import is_due_again, refuse_if_cut_short
from etl.sources.summary import FetchSummary
from etl.understat.payloads import parse
from etl.understat.scope import LeagueSeason, label, season_in_progress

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
        source = Openfootball(downloader, archive, journal, today)
        try:
            source.read(source.due(scope, recheck))
        except OutageError as error:
            source.summary.outage = str(error)
        source.summary.requests = downloader.requests
    return source.summary


@dataclass
class Openfootball:
    downloader: Downloader
    archive: Archive
    journal: Journal
    today: date
    summary: FetchSummary = field(default_factory=FetchSummary)

    def due(self, keys: list[LeagueSeason], recheck: bool) -> list[LeagueSeason]:
        return [key for key in keys if key[0] in FILES and (recheck or self._is_due(key))]

    def _is_due(self, key: LeagueSeason) -> bool:
        last_read, file = self.journal.results_read.get(label(*key), (date.min, ""))
        held = latest_download(self.archive, key)
        if held is None or held.file != file:
            return True
        last_date = max(row.kick_off for row in self.archive.read_results(held)).date()
        return is_due_again(last_date, last_read, self.today)

    def read(self, keys: list[LeagueSeason]) -> None:
        """Read these seasons' files, the newest first. A file that fails becomes a problem."""
        failures: list[str] = []
        for key in sorted(keys, key=lambda key: -key[1]):
            try:
                self._read(key)
            except RequestError as error:
                if error.body:
                    keep_rejected(
                        self.archive.folder, "openfootball_{}_{}".format(*key), error.body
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

    def _read(self, key: LeagueSeason) -> None:
        held = latest_download(self.archive, key)
        try:
            body = self.downloader.download(_name(key))
        except NotFoundError:
            if held or key[1] < season_in_progress(self.today):
                raise
            log.info("openfootball does not have %s yet.", label(*key))
            return
        try:
            rows, oddities = read_results(parse(SEASON_FILE, body), *key)
        except BadPayloadError as error:
            raise RequestError(FailureKind.CHANGED, f"unexpected data ({error})", body) from None
        stamp = Stamp(
            *key, fetched_at=self.archive.next_moment(), fetched_on=self.today, results_only=True
        )
        new = results_version(json_file_name(stamp, body), stamp, rows)
        refuse_if_cut_short(held, new, body)
        if held is None or digest(body) not in held.file:
            self.archive.add(envelope.wrap(stamp, body), [new])
            held = new
            self.summary.oddities |= {f"{label(*key)}: {oddity}" for oddity in oddities}
            if misdated := sum(row.note is not None for row in rows):
                self.summary.oddities.add(f"{label(*key)}: {misdated} dates are outside the season")
        self.journal.results_read[label(*key)] = self.today, held.file
        self.summary.lists += 1
        self.summary.answered_at = stamp.fetched_at


def _name(key: LeagueSeason) -> str:
    league, season = key
    return f"{season}-{(season + 1) % 100:02d}/{FILES[league]}.1.json"
