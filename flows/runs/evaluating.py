"""The slow step of an evaluation: fitting the ladder of models, and writing the report."""

import logging

from flows.runs import console
from flows.runs.locks import only_one
from warehouse import connect
from warehouse.connection import records
from warehouse.home import HomeFolder
from warehouse.xg.store import ModelStore
from warehouse.xg.which import which_to_use

log = logging.getLogger(__name__)


def evaluate(home: HomeFolder, split: str) -> dict[str, str]:
    # These take seconds to import, and no other command needs them.
    from warehouse.report.page import write_report
    from warehouse.xg import evaluation

    store = ModelStore(home)
    with only_one(home, "evaluation"), connect(home.path) as db:
        card = store.published(db)
        result = evaluation.evaluate(db, split, console.track)
        store.save_evaluation(card.model_id, result.split.name, result.files())
        write_report(db, home, card, result, console.track)
        for sentence in which_to_use(records(db, "from xg_comparison")):
            log.info("%s", sentence)
    return {"model_id": card.model_id, "tested_on": result.split.tested_on}
