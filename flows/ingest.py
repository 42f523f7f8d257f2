"""The ingest flow: fetch what is missing or changed, then load, check and publish."""

import logging

from etl.errors import OutageError
from flows.options import DEFAULTS, Options
from flows.runs.failures import RunError
from flows.runs.fetching import advise_the_mirror, fetch
from flows.runs.publishing import publish_archive
from flows.runs.reporting import reported, shotbase_flow

log = logging.getLogger(__name__)


@shotbase_flow("ingest")
def ingest(options: Options = DEFAULTS, publish: bool = True) -> None:
    """Fetch what is missing or changed, and load it into the warehouse."""
    with reported(options, "ingest") as run:
        run.home.create(run.today if options.is_simulated else None)
        run.fetched = fetch(run)
        failures = [failure for summary in run.fetched.values() for failure in summary.failures]
        if options.sources == ["understat"] and (outage := run.fetched["understat"].outage):
            run.problems += run.fetched["understat"].problems
            raise OutageError(f"{outage}\n{advise_the_mirror(run)}")
        if not run.archive.files and options.sources != ["understat"]:
            raise RunError("\n".join(["Nothing was fetched.", *failures]))
        if options.needs_every_source:
            run.problems += failures
        else:
            for failure in failures:
                log.warning("%s", failure)
        if publish:
            publish_archive(run)
