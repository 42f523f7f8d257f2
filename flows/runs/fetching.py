"""The fetch step: asking one source for what the scope still lacks."""

import logging
from datetime import date

from etl.archive.match_choice import chosen_by_season
from etl.archive.store import Archive
from etl.errors import OutageError
from etl.sources import OPENFOOTBALL_URL
from etl.sources.journal import Journal
from etl.sources.mirror import fetch_mirror
from etl.sources.openfootball import fetch_openfootball
from etl.sources.plan import FetchPlan
from etl.sources.site_client import SiteClient
from etl.sources.summary import FetchSummary
from etl.sources.understat import fetch_understat
from etl.understat.leagues import has_every_fixture
from etl.understat.scope import LeagueSeason
from flows.options import Options
from flows.runs import console
from flows.runs.failures import RunError
from warehouse.home import HomeFolder

log = logging.getLogger(__name__)

Fetched = dict[str, FetchSummary]
"""What each source gave, by its name."""

_CREDIT = (
    "The data is Understat's, as saved by the pannadata and worldfootballR projects. None of them "
    "grants a licence, so keep it for your own use and do not pass it on."
)


def fetch(
    source: str, home: HomeFolder, archive: Archive, options: Options, today: date
) -> FetchSummary:
    """Fetch from one source into the archive. What has come is kept, however the fetch ends."""
    fetchers = {"mirror": _mirror, "understat": _understat, "openfootball": _openfootball}
    journal = Journal.load(home.journal)
    try:
        return fetchers[source](archive, journal, options, today)
    finally:
        archive.save()
        journal.save(home.journal)


def _mirror(archive: Archive, journal: Journal, options: Options, today: date) -> FetchSummary:
    scope = options.league_seasons(today)
    summary = fetch_mirror(
        archive, journal, scope, options.mirror_url, options.recheck, console.track
    )
    console.warn_of_oddities("The mirror has", summary.oddities)
    if summary.matches:
        log.info("Took %s matches from the mirror. %s", f"{summary.matches:,}", _CREDIT)
    elif not summary.failures:
        log.info("The mirror has nothing to add.")
    return summary


def _understat(archive: Archive, journal: Journal, options: Options, today: date) -> FetchSummary:
    summary = fetch_understat(
        FetchPlan(archive, journal, today, options.recheck, options.fill_lineups),
        options.league_seasons(today),
        SiteClient(options.understat_url, options.rate),
        options.ignore_robots,
        console.track,
        advice_if_slow="" if "mirror" in options.sources else _advise_the_mirror(options),
    )
    console.warn_of_oddities("Understat sent", summary.oddities)
    if not summary.outage:
        log.info("Fetched %d league lists and %s matches.", summary.lists, f"{summary.matches:,}")
    return summary


def _openfootball(
    archive: Archive, journal: Journal, options: Options, today: date
) -> FetchSummary:
    scope = options.league_seasons(today)
    if not options.are_sources_chosen:
        scope = _seasons_lacking_results(archive, scope)
    url = options.openfootball_url or OPENFOOTBALL_URL
    summary = fetch_openfootball(archive, journal, scope, url, today, options.recheck)
    console.warn_of_oddities("openfootball has", summary.oddities)
    if summary.lists:
        log.info("Read %d season files from openfootball.", summary.lists)
    return summary


def _seasons_lacking_results(archive: Archive, scope: list[LeagueSeason]) -> list[LeagueSeason]:
    """Return the seasons of which Understat's data does not give every result."""
    held = chosen_by_season(archive)
    return [
        key
        for key in scope
        if not has_every_fixture([match.fixture for match in held[key] if match.fixture.is_played])
    ]


def judge_failures(fetched: Fetched, options: Options, has_data: bool) -> list[str]:
    """Return the failures that make the run incomplete, and warn of the others.

    Raise an error if there is no point in going on to publish.
    """
    failures = [failure for summary in fetched.values() for failure in summary.failures]
    if list(fetched) == ["understat"]:
        if fetched["understat"].outage:
            raise OutageError(f"{console.listed(failures)}\n{_advise_the_mirror(options)}")
    elif not has_data:
        raise RunError(console.listed(["Nothing was fetched.", *failures]))
    if options.are_sources_chosen:
        return failures
    for failure in failures:
        log.warning("%s", failure)
    return []


def _advise_the_mirror(options: Options) -> str:
    return (
        f"`shotbase run --source mirror{options.scope_arguments}` downloads the shots and "
        "line-ups up to April 2026 in about a minute."
    )
