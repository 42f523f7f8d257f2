"""Simulated data of the real size, and of ten times that.

python -m benchmarks.scale
"""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import shotbase, show
from etl.simulation.league import SimulatedLeague
from etl.simulation.site import SimulatedSite
from etl.understat.scope import TOP_FIVE
from warehouse.connection import connect, scalar


def main() -> None:
    for clubs in (20, 62):
        leagues = [SimulatedLeague(league, clubs) for league in TOP_FIVE]
        site = SimulatedSite(leagues, range(2014, 2023), date(2024, 1, 1))
        with site.served() as url, TemporaryDirectory() as folder:
            home = Path(folder)
            cost = shotbase("ingest", "--base-url", url, "--rate", 0, home=home)
            with connect(home) as db:
                shots = scalar(db, "select count(*) from shots")
            show(f"ingest, {shots:,} shots", cost)
            for command in ("model", "rebuild"):
                show(f"{command}, {shots:,} shots", shotbase(command, home=home))


if __name__ == "__main__":
    main()
