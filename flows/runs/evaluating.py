"""An evaluation. The slow part only reads, so that it cannot hold up a nightly run."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from flows.options import Options
from flows.runs import console
from flows.runs.failures import RunError
from flows.runs.locks import only_one
from flows.runs.publishing import publish_archive
from flows.runs.run import PipelineRun, Step, plain_step, recorded
from warehouse import connect
from warehouse.home import HomeFolder
from warehouse.report.page import write_report
from warehouse.xg.evaluation import evaluate
from warehouse.xg.store import ModelStore


def evaluate_home(
    options: Options,
    split: str,
    step: Step = plain_step,
    start: Callable[[Options, str], AbstractContextManager[PipelineRun]] = recorded,
) -> Path:
    home = HomeFolder(options.home).existing()
    step("fit the ladder and write the report", partial(_evaluate, home, split))
    try:
        with start(options, "evaluate") as run:
            publish_archive(run)
    except RunError as error:
        raise RunError(
            f"{error}\nThe report is {home.report}. The next run has its tables."
        ) from None
    return home.report


def _evaluate(home: HomeFolder, split: str) -> dict[str, object]:
    store = ModelStore(home)
    with only_one(home, "evaluation"), connect(home.path) as db:
        card = store.published(db)
        found = evaluate(db, split, console.track)
        store.save_evaluation(card.model_id, found.split.name, found.files())
        write_report(db, home, card, found, console.track)
    return {"model_id": card.model_id, "tested_on": found.split.tested_on}
