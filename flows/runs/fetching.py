"""The fetch step: asking each source in turn for what the scope still lacks."""

import logging
from contextlib import closing
from functools import partial

from etl.archive.store import Archive
from etl.errors import OutageError
from etl.sources import OPENFOOTBALL_URL
from etl.sources.journal import Journal
from etl.sources.mirror import fetch_mirror, held_by_season
from etl.sources.openfootball import fetch_openfootball
from etl.sources.plan import FetchPlan
from etl.sources.scraper import SiteScraper
from etl.sources.site_client import SiteClient
from etl.sources.summary import FetchSummary
from etl.understat.leagues import has_every_fixture
from etl.understat.scope import LeagueSeason
from flows.runs import console
from flows.runs.run import PipelineRun

log = logging.getLogger(__name__)

_LONG_FETCH_S = 3600
_CREDIT = (
    "The data is Understat's, as saved by the pannadata and worldfootballR projects. None of them "
    "grants a licence, so keep it for your own use and do not pass it on."
)


def fetch(run: PipelineRun) -> dict[str, FetchSummary]:
    """Fetch from each source into the archive. Return a summary by the source's name."""
    journal = Journal.load(run.home.journal)
    fetchers = {"mirror": _mirror, "understat": _understat, "openfootball": _openfootball}
    summaries = {}
    try:
        for source in run.options.sources:
            summaries[source] = summary = fetchers[source](run, journal)
            run.record.requests += summary.requests
            run.record.lists_fetched += summary.lists
            run.record.matches_fetched += summary.matches
            run.record.source_answered_at = summary.answered_at or run.record.source_answered_at
    finally:
        run.archive.save()
        journal.save(run.home.journal)
    return summaries


def advise_the_mirror(run: PipelineRun) -> str:
    """Name the command that gets this run's scope from the mirror."""
    return (
        f"`shotbase run --source mirror{run.options.scope_arguments}` downloads the shots and "
        "line-ups up to April 2026 in about a minute."
    )


def _mirror(run: PipelineRun, journal: Journal) -> FetchSummary:
    options, scope = run.options, run.options.league_seasons(run.today)
    summaries = []

    def work() -> dict[str, object]:
        summaries.append(
            fetch_mirror(
                run.archive, journal, scope, options.mirror_url, options.recheck, console.track
            )
        )
        return {"matches": summaries[0].matches}

    run.step("download the mirror", work)
    summary = summaries[0]
    run.warn_of_oddities(summary.oddities, "The mirror has")
    if summary.matches:
        log.info("Took %s matches from the mirror. %s", f"{summary.matches:,}", _CREDIT)
    elif not summary.failures:
        log.info("The mirror has nothing to add.")
    return summary


def _understat(run: PipelineRun, journal: Journal) -> FetchSummary:
    options = run.options
    plan = FetchPlan(run.archive, journal, run.today, options.recheck, options.fill_lineups)
    with closing(SiteClient(options.understat_url, options.rate)) as client:
        scraper = SiteScraper(client, plan, options.league_seasons(run.today))
        summary = scraper.summary
        try:
            run.step(
                "read the lists", partial(scraper.read_lists, options.ignore_robots, console.track)
            )
            due = sum(map(len, scraper.due.values()))
            if due * client.interval_s > _LONG_FETCH_S:
                advice = "" if "mirror" in options.sources else f" {advise_the_mirror(run)}"
                log.warning(
                    "This will take about %.1f hours.%s", due * client.interval_s / 3600, advice
                )
            with console.track("Fetching matches", due) as step:
                # A task for each league, since one costs Prefect as long as 100 matches cost us.
                for league in scraper.due:
                    run.step(f"fetch {league}", partial(scraper.fetch_matches, league, step))
            scraper.finish()
        except OutageError as error:
            summary.outage = str(error)
        summary.requests = client.requests
    run.warn_of_oddities(summary.oddities, "Understat sent")
    if not summary.outage:
        log.info("Fetched %d league lists and %s matches.", summary.lists, f"{summary.matches:,}")
    return summary


def _openfootball(run: PipelineRun, journal: Journal) -> FetchSummary:
    options, scope = run.options, run.options.league_seasons(run.today)
    if not options.needs_every_source:
        scope = _seasons_lacking_results(run.archive, scope)
    url = options.openfootball_url or OPENFOOTBALL_URL
    summaries = []

    def work() -> dict[str, object]:
        summaries.append(
            fetch_openfootball(run.archive, journal, scope, url, run.today, options.recheck)
        )
        return {"files": summaries[0].lists}

    run.step("read openfootball", work)
    summary = summaries[0]
    run.warn_of_oddities(summary.oddities, "openfootball has")
    if summary.lists:
        log.info("Read %d season files from openfootball.", summary.lists)
    return summary


def _seasons_lacking_results(archive: Archive, scope: list[LeagueSeason]) -> list[LeagueSeason]:
    """Return the seasons of which Understat's data does not give every result."""
    held = held_by_season(archive)
    return [
        key
        for key in scope
        if not has_every_fixture([match.fixture for match in held[key] if match.fixture.is_played])
    ]
