"""The ingest flow: fetch what is missing or changed, then load, check and publish."""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from etl.sources.client import Client
from etl.sources.plan import Journal, Plan
from etl.sources.scraper import Scraper
from flows.options import Options
from flows.runs import console
from flows.runs.reporting import reported
from flows.runs.run import Run

log = logging.getLogger(__name__)


@flow(name="shotbase-ingest", persist_result=False)
def ingest(options: Options, publish: bool = True) -> None:
    """Fetch what is missing or changed, and load it into the warehouse."""
    with reported(options, "ingest") as run:
        with _scraping(run) as scraper:
            read_lists(scraper, options.ignore_robots)
            with console.track("Fetching matches", sum(map(len, scraper.due.values()))) as step:
                for league in scraper.due:
                    fetch_matches(scraper, league, step)
            scraper.finish()
        if publish:
            load_and_publish(run)


@task(cache_policy=NO_CACHE, persist_result=False)
def read_lists(scraper: Scraper, ignore_robots: bool) -> None:
    scraper.read_lists(ignore_robots, console.track)


# A task per league, because Prefect spends as long on one task as we do on a hundred matches.
@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="fetch {league}")
def fetch_matches(scraper: Scraper, league: str, step: Callable[[], None]) -> None:
    scraper.fetch_matches(league, step)


@task(cache_policy=NO_CACHE, persist_result=False)
def load_and_publish(run: Run) -> None:
    run.publish()


@contextmanager
def _scraping(run: Run) -> Iterator[Scraper]:
    options, record = run.options, run.record
    run.home.create(run.today if options.is_simulated else None)
    journal = Journal.load(run.home.journal)
    plan = Plan(run.archive, journal, run.today, options.recheck, options.fill_lineups)
    with closing(Client(options.base_url, options.rate)) as client:
        scraper = Scraper(client, plan, options.league_seasons(run.today))
        try:
            yield scraper
        finally:
            harvest = scraper.harvest
            record.requests, record.source_answered_at = client.requests, harvest.answered_at
            record.lists_fetched, record.matches_fetched = harvest.lists, harvest.matches
            run.problems += harvest.problems
            journal.save(run.home.journal)
            run.archive.save_catalogue()
            # Whatever was in scope has just been fetched again.
            while run.archive.damaged:
                log.warning(run.archive.damaged.pop())
    for novelty in sorted(harvest.novelties):
        log.warning("The source sent a new %s. The shots are loaded.", novelty)
    log.info("Fetched %d league lists and %s matches.", harvest.lists, f"{harvest.matches:,}")
