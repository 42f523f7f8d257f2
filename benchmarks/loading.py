"""Filling the warehouse, beside other tools on the same replay."""

import shutil
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.harness import SHARED, Cost, compare, measure, middle, replay, shotbase

REPEATS = 3
FLOOR = "download-only"
BASELINES = {
    "`run`": FLOOR,
    "`ingest`": "understatapi",
    "`ingest`, by scraping": "soccerdata",
    "`model --refit`": FLOOR,
    "`import --no-model` of the shots and lists": FLOOR,
    "`rebuild`": FLOOR,
}


def main(folder: Path, soccerdata: str, understatapi: str) -> Path:
    """Return a home that is filled from the mirror."""
    pythons = {FLOOR: sys.executable, "soccerdata": soccerdata, "understatapi": understatapi}
    files = SHARED / "understat/shots", SHARED / "understat/leagues"
    costs: dict[str, list[Cost]] = defaultdict(list)
    with replay("--preload") as source, replay("--fault", "holding-page") as down:
        # As a user meets them today: the downloads work, and Understat is down.
        addresses = *down.scraping, *source.downloads
        commands = (
            ("run", "run", *addresses),
            ("ingested", "ingest", *addresses),
            ("scraped", "ingest", *source.scraping),
            ("run", "model", "--refit"),
            ("imported", "import", *files, "--no-model"),
            ("run", "rebuild"),
        )
        # In turns, so that a slow spell of the machine falls on all alike.
        for _ in range(REPEATS):
            shutil.rmtree(folder, ignore_errors=True)
            for peer, python in pythons.items():
                costs[peer].append(
                    measure(python, SHARED / "tools/peer-baseline", peer, source.url)
                )
            for work, (home, *command) in zip(BASELINES, commands, strict=True):
                costs[work].append(shotbase(*command, home=folder / home))
    for work, peer in BASELINES.items():
        compare(work, middle(costs[work]), peer, middle(costs[peer]))
    return folder / "run"
