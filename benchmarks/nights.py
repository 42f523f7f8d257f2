"""Nights in the 2022/23 season, on top of the eight before it."""

import shutil
import sys
from datetime import date, timedelta
from pathlib import Path

from benchmarks.harness import Cost, Replay, compare, measure, middle, replay, shotbase

LOADED, FIFTY_LATER = date(2023, 3, 13), date(2023, 3, 20)
REPEATS = 3
EMPTY_FLOW = """
import sys
from flows.hosting.api import prefect_api
from warehouse.home import HomeFolder
with prefect_api(HomeFolder(sys.argv[1])):
    from prefect import flow
    flow(lambda: None, name="empty")()
"""


def night(home: Path, source: Replay, today: date) -> tuple[Cost, int]:
    before = source.requests()
    cost = shotbase("run", *source.scraping, "--today", today, home=home)
    return cost, source.requests() - before


def main(folder: Path) -> None:
    home = folder / "home"
    with replay("--as-of", LOADED) as source:
        # Four days, to use up the retries of the matches that are faulty at the source.
        for days in (3, 2, 1, 0):
            night(home, source, LOADED - timedelta(days))
        copies = [shutil.copytree(home, folder / str(number)) for number in range(REPEATS)]
        empty, quiet = [], []
        for days in range(1, REPEATS + 1):
            empty.append(measure(sys.executable, "-c", EMPTY_FLOW, home))
            quiet.append(night(home, source, LOADED + timedelta(days))[0])
    compare("A night with nothing new", middle(quiet), "an empty flow", middle(empty))
    with replay("--as-of", FIFTY_LATER, "--preload") as source:
        costs, asked = zip(*(night(copy, source, FIFTY_LATER) for copy in copies), strict=True)
    compare(
        f"A night with {asked[0]} new matches", middle([*costs]), "an empty flow", middle(empty)
    )
