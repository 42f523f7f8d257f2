"""The Python functions: `score` beside the model's bare predict, and others beside `season`."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

import warehouse
from benchmarks.harness import row, seconds
from warehouse.home import HomeFolder
from warehouse.xg.store import ModelStore

ROWS = 1_000_000


def main(home: Path) -> None:
    scoring(home)
    seasons(home)


def seasons(home: Path) -> None:
    def fastest(work: Callable[[], object]) -> float:
        return min(seconds(work) for _ in range(3))

    day = "2016-01-01"
    floor = fastest(lambda: warehouse.season("EPL", as_of=day, home=home))
    for work, took in (
        ("`warehouse.stakes`", fastest(lambda: warehouse.stakes("EPL", as_of=day, home=home))),
        ("`warehouse.race`", fastest(lambda: warehouse.race("EPL", 2015, home=home))),
    ):
        row(work, f"{took:.2f} s", "`warehouse.season` at New Year", f"{floor:.2f} s", took / floor)


def scoring(home: Path) -> None:
    store, db = ModelStore(HomeFolder(home)), warehouse.connect(home)
    shots = db.execute("from shot_details").df().sample(ROWS, replace=True, random_state=0)
    models = store.load(store.published(db).model_id, "shotbase")
    matrix = np.ascontiguousarray(models.folds[0].matrix(shots))
    bare = [seconds(lambda: fold.booster.predict(matrix)) for fold in models.folds]  # noqa: B023
    for name, frame, floor in (
        ("with match ids", shots, float(np.mean(bare))),
        ("with x and y alone", shots[["x", "y"]], sum(bare)),
    ):
        took = seconds(lambda: warehouse.score(frame, home=home))  # noqa: B023
        work = f"`warehouse.score`, a million shots {name}"
        row(work, f"{took:.1f} s", "LightGBM's predict", f"{floor:.1f} s", took / floor)
