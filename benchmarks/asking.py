"""`score` beside the model's bare predict, and the time of `season` and `predict`.

python -m benchmarks.asking HOME
"""

import sys
import time
from collections.abc import Callable

import numpy as np

import warehouse
from warehouse.home import HomeFolder
from warehouse.xg.store import ModelStore

ROWS = 1_000_000


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main(home: str) -> None:
    store, db = ModelStore(HomeFolder(home)), warehouse.connect(home)
    shots = db.execute("from shot_details").df().sample(ROWS, replace=True, random_state=0)
    models = store.load(store.published(db).model_id, "shotbase")
    matrix = np.ascontiguousarray(models.folds[0].matrix(shots))
    bare = [seconds(lambda: fold.booster.predict(matrix)) for fold in models.folds]  # noqa: B023
    for name, frame, floor in (
        ("with match ids, one fold each", shots, float(np.mean(bare))),
        ("x and y alone, all five folds", shots[["x", "y"]], sum(bare)),
    ):
        took = seconds(lambda: warehouse.score(frame, home=home))  # noqa: B023
        print(f"score, {name}: {took:.1f} s, {took / floor:.2f} x LightGBM's predict")
    warehouse.predict("Arsenal", "Chelsea", home=home)
    print(f"predict: {seconds(lambda: warehouse.predict('Arsenal', 'Leeds', home=home)):.2f} s")
    took = seconds(lambda: warehouse.season("La_liga", 2022, as_of="2022-08-01", home=home))
    print(f"season, all 380 matches to play: {took:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
