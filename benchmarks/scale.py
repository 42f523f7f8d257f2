"""Simulated data of ten times the real size, beside that of the real size."""

from datetime import date
from pathlib import Path

from benchmarks.harness import Cost, compare, shotbase
from etl.simulation.league import SimulatedLeague
from etl.simulation.site import SimulatedSite
from etl.understat.scope import TOP_FIVE
from warehouse.connection import connect, scalar


def costs(home: Path, clubs: int) -> tuple[str, dict[str, Cost]]:
    leagues = [SimulatedLeague(league, clubs) for league in TOP_FIVE]
    with SimulatedSite(leagues, range(2014, 2023), date(2024, 1, 1)).served() as url:
        found = {"ingest": shotbase("ingest", "--base-url", url, "--rate", 0, home=home)}
    found |= {command: shotbase(command, home=home) for command in ("model", "rebuild")}
    with connect(home) as db:
        return f"{scalar(db, 'select count(*) from shots'):,} shots", found


def main(folder: Path) -> None:
    (few, small), (many, large) = costs(folder / "small", 20), costs(folder / "large", 62)
    for command, cost in large.items():
        compare(f"`{command}`, {many}", cost, few, small[command])
