"""Judges each group of inputs on the tuning seasons. 2022/23 and later are never read.

python -m benchmarks.tune_xg [HOME]
"""

import sys

from warehouse import connect
from warehouse.model import inputs, metrics, splits
from warehouse.model.trees import Trees
from warehouse.xg.attempts import reliable_attempts

JUDGED = (2019, 2020, 2021)


def main() -> None:
    shots = reliable_attempts(connect(*sys.argv[1:2]), "*")
    shots = shots[shots["season"] <= JUDGED[-1]]
    candidates = {"production": inputs.SHOTBASE}
    for group in list(inputs.GROUPS)[1:]:
        columns = inputs.GROUPS[group]
        if columns[0] in inputs.SHOTBASE:
            candidates[f"without {group}"] = tuple(c for c in inputs.SHOTBASE if c not in columns)
        else:
            candidates[f"with {group}"] = inputs.SHOTBASE + columns
    print(f"{'Log loss':20}", *(f"{season:7}" for season in JUDGED))
    for name, chosen in candidates.items():
        losses = []
        for season in JUDGED:
            split = splits.by_season(shots, season)
            assert split, f"the warehouse needs season {season} and earlier ones"
            ((train, test),) = split.parts
            xg = Trees.fit(shots[train], chosen).predict(shots[test])
            losses.append(metrics.measure(shots[test], xg)["log_loss"])
        print(f"{name:20}", *(f"{loss:.5f}" for loss in losses), flush=True)


if __name__ == "__main__":
    main()
