"""`shotbase evaluate`. The slow part only reads, so that it cannot hold up a nightly run."""

from pathlib import Path

from flows.options import Options
from flows.runs import console
from flows.runs.failures import RunError
from flows.runs.locks import only_one
from flows.runs.run import recorded
from warehouse import connect
from warehouse.connection import scalar
from warehouse.home import HomeFolder
from warehouse.report.page import write_report
from warehouse.xg.evaluation import evaluate
from warehouse.xg.store import ModelStore


def evaluate_home(options: Options, split: str) -> Path:
    home = HomeFolder(options.home)
    store = ModelStore(home)
    with only_one(home, "evaluation"), connect(home.path) as db:
        if not (model_id := scalar(db, "select model_id from freshness")):
            raise RunError("There is no xG model to evaluate yet. Run `shotbase model` first.")
        card = store.card(model_id)
        found = evaluate(db, split, console.track)
        store.save_evaluation(card.model_id, found.split.name, found.files())
        report = write_report(db, home, card, found, console.track)
    try:
        with recorded(options, "evaluate") as run:
            run.publish()
    except RunError as error:
        raise RunError(f"{error}\nThe report is {report}. The next run has its tables.") from None
    return report
