"""The modelling flow: fit xG when needed, then write xG, scorelines and forecasts."""

import logging

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from flows.options import Options
from flows.runs import console
from flows.runs.reporting import reported
from flows.runs.run import Run
from warehouse.connection import Connection
from warehouse.errors import TooFewShotsError
from warehouse.xg import selection as modelling

log = logging.getLogger(__name__)


@flow(name="shotbase-model", persist_result=False)
def model(options: Options) -> None:
    """Fit xG if there is no model or it is stale; write xG, scorelines and forecasts."""
    with reported(options, "model") as run:
        fit_score_and_publish(run)


@task(cache_policy=NO_CACHE, persist_result=False)
def fit_score_and_publish(run: Run) -> None:
    def step(db: Connection) -> None:
        options = run.options
        try:
            modelling.choose_model(
                db, run.home, console.track, refit=options.refit, use=options.use
            )
        except TooFewShotsError as error:
            # Only a failure where a model is what was asked for.
            if run.record.command == "model":
                run.problems.append(str(error))
            else:
                log.warning("The data is published without xG. %s", error)
        modelling.write_results(db, run.home, run.today)

    run.publish(step)
