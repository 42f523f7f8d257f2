"""The modelling flow: fit xG when needed, then write xG, scorelines and forecasts."""

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from flows.options import Options
from flows.runs.reporting import reported
from flows.runs.run import PipelineRun
from warehouse.results import ModelRequest


@flow(name="shotbase-model", persist_result=False, retries=0)
def model(options: Options) -> None:
    """Fit xG if there is no model or it is stale; write xG, scorelines and forecasts."""
    with reported(options, "model") as run:
        fit_score_and_publish(run)


@task(cache_policy=NO_CACHE, persist_result=False, retries=0)
def fit_score_and_publish(run: PipelineRun) -> None:
    needs_model = run.record.command == "model"
    run.publish(ModelRequest(run.today, run.options.refit, run.options.use, needs_model))
