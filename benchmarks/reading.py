"""The reading commands, on a home that holds the real data."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Cost, compare, measure, middle, shotbase
from warehouse import connect
from warehouse.home import HomeFolder
from warehouse.query import filters as queries
from warehouse.xg_sources import xg_source

BARE = (
    "import duckdb, sys; print(duckdb.connect(sys.argv[1], True).execute(sys.argv[2]).fetchall())"
)
TABLE = "from league_table('EPL', 2015)"


def beside_a_script(home: HomeFolder, command: tuple[object, ...], query: str) -> list[Cost]:
    def turn() -> tuple[Cost, Cost]:
        ours = shotbase(*command, home=home.path)
        return ours, measure(sys.executable, "-c", BARE, home.database, query)

    return [middle([*costs]) for costs in zip(*(turn() for _ in range(5)), strict=True)]


def commands(home: HomeFolder, folder: Path) -> None:
    with connect(home.path) as db:
        season = queries.scorelines(db, queries.Filter("EPL", 2015), None, xg_source("shotbase"))
    (shots := folder / "shots.csv").write_text("x,y\n0.9,0.5\n")
    for work, command, query in (
        ("`sql`, a league table", ("sql", TABLE), TABLE),
        ("`table`", ("table", "EPL", 2015), TABLE),
        ("`scorelines`, a season", ("scorelines", "--league", "EPL", "--season", 2015), season),
        ("`predict`", ("predict", "Arsenal", "Chelsea"), TABLE),
        ("`season`", ("season", "EPL", "--as-of", "2016-02-01"), TABLE),
        ("`score`, one shot", ("score", shots), TABLE),
        ("`plot match`", ("plot", "match", 81, "--out", folder / "match.png"), TABLE),
    ):
        ours, bare = beside_a_script(home, command, query)
        compare(work, ours, "a script with one query", bare)
    copy = "copy (from shot_details) to '/dev/stdout' (format csv)"
    ours, bare = beside_a_script(home, ("sql", "from shot_details", "--format", "csv"), copy)
    compare('`sql "from shot_details"` as CSV', ours, "DuckDB's `COPY`", bare)


def main(path: Path) -> None:
    with TemporaryDirectory() as folder:
        commands(HomeFolder(path), Path(folder))
