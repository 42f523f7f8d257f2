"""Nights in the 2022/23 season, on top of the eight before it.

python -m benchmarks.nights
"""

import shutil
import sys
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Cost, Replay, measure, middle, replay, shotbase, show
from warehouse.connection import connect, scalar

LOADED, QUIET, FIFTY_LATER = date(2023, 3, 13), date(2023, 3, 14), date(2023, 3, 20)
REPEATS = 3
EMPTY_FLOW = """
import os, sys
from flows.hosting.api import prefect_api, set_quiet_defaults
from warehouse.home import HomeFolder
from contextlib import nullcontext
os.environ["PREFECT_SERVER_ANALYTICS_ENABLED"] = "false"
os.environ["PREFECT_HOME"] = sys.argv[1] + "/prefect"
os.environ["PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS"] = "180"
set_quiet_defaults()
with prefect_api(HomeFolder(sys.argv[1])) if sys.argv[2] == "our" else nullcontext():
    from prefect import flow
    flow(lambda: None, name="empty")()
"""


def night(home: Path, source: Replay, today: date) -> tuple[Cost, int]:
    before = source.requests()
    cost = shotbase("run", *source.options, "--today", today, home=home)
    return cost, source.requests() - before


def main(folder: Path) -> None:
    home = folder / "home"
    with replay("--as-of", LOADED) as source:
        # Four days, to use up the retries of the matches that are faulty at the source.
        for days in (3, 2, 1, 0):
            night(home, source, LOADED - timedelta(days))
    for server in ("Prefect's temporary", "our"):
        command = sys.executable, "-c", EMPTY_FLOW, home, server
        show(
            f"An empty flow on {server} server", middle([measure(*command) for _ in range(REPEATS)])
        )
    for today, as_of in ((QUIET, LOADED), (FIFTY_LATER, FIFTY_LATER)):
        with replay("--as-of", as_of, "--preload") as source:
            copies = (shutil.copytree(home, folder / f"{today}-{n}") for n in range(REPEATS))
            tries = [night(copy, source, today) for copy in copies]
        show(f"A night with {tries[0][1]} match requests", middle([cost for cost, _ in tries]))
    for days in range(31):
        with replay("--as-of", today := LOADED + timedelta(days)) as source:
            night(home, source, today)
        if days % 5 == 0:
            with connect(home) as db:
                shots = scalar(db, "select count(*) from shots")
            size = (home / "shotbase.duckdb").stat().st_size
            print(f"After {days:2} nights: {size / 1e6:.1f} MB, {shots:,} shots", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
