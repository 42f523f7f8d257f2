"""Filling the warehouse, beside other tools on the same replay.

python -m benchmarks.loading SOCCERDATA_PYTHON UNDERSTATAPI_PYTHON
"""

import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import SHARED, Cost, measure, middle, replay, shotbase, show

REPEATS = 3


def main(soccerdata: str, understatapi: str) -> None:
    pythons = {
        "download-only": sys.executable,
        "soccerdata": soccerdata,
        "understatapi": understatapi,
    }
    files = SHARED / "understat/shots", SHARED / "understat/leagues"
    costs: dict[str, list[Cost]] = defaultdict(list)
    with replay("--preload") as source:
        # In turns, so that a slow spell of the machine falls on all alike.
        for _ in range(REPEATS):
            for peer, python in pythons.items():
                costs[peer].append(
                    measure(python, SHARED / "tools/peer-baseline", peer, source.url)
                )
            with TemporaryDirectory() as folder:
                home, other = Path(folder, "scraped"), Path(folder, "imported")
                costs["ingest"].append(shotbase("ingest", *source.options, home=home))
                costs["ingest --source mirror"].append(
                    shotbase(
                        "ingest", "--source", "mirror", *source.options, home=Path(folder, "m")
                    )
                )
                costs["model --refit"].append(shotbase("model", "--refit", home=home))
                costs["rebuild"].append(shotbase("rebuild", home=home))
                costs["import --no-model"].append(
                    shotbase("import", *files, "--no-model", home=other)
                )
    floor = middle(costs["download-only"]).seconds
    for work, found in costs.items():
        each = ", ".join(f"{cost.seconds:.1f}" for cost in found)
        show(work, middle(found), f"{middle(found).seconds / floor:.2f} x download-only ({each})")


if __name__ == "__main__":
    main(*sys.argv[1:])
