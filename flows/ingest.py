"""The ingest flow: fetch what is missing or changed, then load, check and publish."""

import logging
from collections import defaultdict
from contextlib import closing
from functools import partial

from etl.errors import OutageError
from etl.sources import mirror, openfootball
from etl.sources.downloads import Downloader
from etl.sources.journal import Journal
from etl.sources.plan import FetchPlan
from etl.sources.scraper import SiteScraper
from etl.sources.site_client import SiteClient
from etl.understat.scope import label, seasons_in_words
from flows.options import DEFAULTS, Options
from flows.runs import console
from flows.runs.failures import RunError
from flows.runs.publishing import publish_archive
from flows.runs.reporting import reported, shotbase_flow
from flows.runs.run import PipelineRun

log = logging.getLogger(__name__)

_LONG_FETCH_S = 3600
_TRY_THE_MIRROR = (
    "`shotbase run --source mirror` downloads every shot up to September 2025 in about a minute."
)


@shotbase_flow("ingest")
def ingest(options: Options = DEFAULTS, publish: bool = True) -> None:
    """Fetch what is missing or changed, and load it into the warehouse."""
    with reported(options, "ingest") as run:
        run.home.create(run.today if options.is_simulated else None)
        journal = Journal.load(run.home.journal)
        try:
            for source in options.sources:
                _use_source(source, run, journal)
        finally:
            run.archive.save()
            journal.save(run.home.journal)
        if not run.archive.files and options.sources != ["understat"]:
            raise RunError("\n".join(["Nothing was fetched.", *run.problems]))
        if options.sources != ["mirror"]:
            run.kept_current = options.league_seasons(run.today)
        if publish:
            publish_archive(run)


def _use_source(source: str, run: PipelineRun, journal: Journal) -> None:
    """One source's outage does not keep what the others give from being published."""
    try:
        _USES[source](run, journal)
    except OutageError as error:
        if run.options.sources == ["understat"]:
            raise OutageError(f"{error}\n{_TRY_THE_MIRROR}") from None
        run.problems.append(str(error))


def _use_understat(run: PipelineRun, journal: Journal) -> None:
    options, record = run.options, run.record
    plan = FetchPlan(run.archive, journal, run.today, options.recheck, options.fill_lineups)
    with closing(SiteClient(options.base_url, options.rate)) as client:
        scraper = SiteScraper(client, plan, options.league_seasons(run.today))
        fetched = scraper.summary
        try:
            run.step(
                "read the lists", partial(scraper.read_lists, options.ignore_robots, console.track)
            )
            due = sum(map(len, scraper.due.values()))
            if due * client.interval_s > _LONG_FETCH_S and "mirror" not in options.sources:
                hours = due * client.interval_s / 3600
                log.warning("This will take about %.1f hours. %s", hours, _TRY_THE_MIRROR)
            with console.track("Fetching matches", due) as step:
                # A task for each league, since one costs Prefect as long as 100 matches cost us.
                for league in scraper.due:
                    run.step(f"fetch {league}", partial(scraper.fetch_matches, league, step))
            scraper.finish()
        finally:
            record.requests += client.requests
            record.lists_fetched += fetched.lists
            record.matches_fetched += fetched.matches
            record.source_answered_at = fetched.answered_at or record.source_answered_at
            run.problems += fetched.problems
    run.warn_of_oddities(fetched.novelties, "Understat sent")
    log.info("Fetched %d league lists and %s matches.", fetched.lists, f"{fetched.matches:,}")


def _use_mirror(run: PipelineRun, journal: Journal) -> None:
    keys = run.options.league_seasons(run.today)
    with closing(Downloader(run.options.mirror_url)) as downloader:
        source = mirror.Mirror(downloader, run.archive, journal)
        try:
            if due := source.due(keys, run.options.recheck):
                log.info(mirror.CREDIT)
            for league, seasons in due.items():
                run.step(f"download {league}", partial(source.load, league, seasons, console.track))
        finally:
            run.record.requests += downloader.requests
            run.record.matches_fetched += source.matches
            run.problems += source.problems
    run.warn_of_oddities(source.novelties, "The mirror has")
    lacking = defaultdict(list)
    for league in dict(keys):
        if seasons := [s for name, s in keys if name == league and source.lacks(league, s)]:
            lacking[seasons_in_words(seasons)].append(league)
    for words, leagues in lacking.items():
        log.warning("The mirror does not have %s of %s.", words, ", ".join(leagues))
    for key, (held, whole) in source.partial.items():
        log.warning("The mirror has only %d of the %d matches of %s.", held, whole, label(*key))
    if source.matches:
        log.info("Took %s matches from the mirror.", f"{source.matches:,}")
    elif not due:
        log.info("The mirror has nothing to add.")


def _use_openfootball(run: PipelineRun, journal: Journal) -> None:
    options, record = run.options, run.record
    keys = options.league_seasons(run.today)
    for league in sorted(dict(keys).keys() - openfootball.FILES.keys()):
        log.warning("openfootball does not have %s.", league)
    with closing(Downloader(options.openfootball_url, openfootball.LARGEST_FILE_BYTES)) as client:
        source = openfootball.Openfootball(client, run.archive, journal, run.today)
        try:
            run.step("read openfootball", partial(source.read, source.due(keys, options.recheck)))
        finally:
            record.requests += client.requests
            record.lists_fetched += source.files
            record.source_answered_at = source.answered_at or record.source_answered_at
            run.problems += source.problems
    run.warn_of_oddities(source.novelties, "openfootball has")
    log.info("Read %d season files from openfootball.", source.files)


_USES = {"understat": _use_understat, "mirror": _use_mirror, "openfootball": _use_openfootball}
