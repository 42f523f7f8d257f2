"""The reading commands, on a home that holds the real data."""

import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.harness import SHOTBASE, Cost, compare, measure, middle, row, seconds, shotbase
from warehouse import connect
from warehouse.home import HomeFolder
from warehouse.query import filters as queries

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
        season = queries.scorelines(db, queries.Filter("EPL", 2015), None)
    (shots := folder / "shots.csv").write_text("x,y\n0.9,0.5\n")
    for work, command, query in (
        ("`sql`, a league table", ("sql", TABLE), TABLE),
        ("`scorelines`, a season", ("scorelines", "--league", "EPL", "--season", 2015), season),
        ("`status`", ("status",), "from coverage"),
        ("`predict`", ("predict", "Arsenal", "Chelsea"), TABLE),
        ("`season`", ("season", "EPL", "--as-of", "2016-02-01"), TABLE),
        ("`score`, one shot", ("score", shots), TABLE),
        ("`plot match`", ("plot", "match", 81, "--out", folder / "match.png"), TABLE),
    ):
        ours, bare = beside_a_script(home, command, query)
        compare(work, ours, "a script with one query", bare)
    for form in ("csv", "json"):
        copy = f"copy (from shot_details) to '/dev/stdout' (format {form})"
        ours, bare = beside_a_script(home, ("sql", "from shot_details", "--format", form), copy)
        compare(f'`sql "from shot_details"` as {form.upper()}', ours, "DuckDB's `COPY`", bare)


def long_table(home: HomeFolder) -> None:
    def first_line(*command: object) -> None:
        with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE) as process:
            assert process.stdout
            process.stdout.readline()
            process.kill()

    ours = (*SHOTBASE, "sql", "from shot_details", "--home", home.path)
    bare = (sys.executable, "-c", BARE, home.database, "from shot_details limit 1")
    took, floor = (median(seconds(partial(first_line, *c)) for _ in range(5)) for c in (ours, bare))
    row(
        "The same as a table, to its first row",
        f"{took:.2f} s",
        "a script with `limit 1`",
        f"{floor:.2f} s",
        took / floor,
    )
    query = "select shot_id, player, xg from shot_details, range({})"
    long, short = (shotbase("sql", query.format(times), home=home.path) for times in (8, 1))
    compare("A table of 3.3 million rows", long, "an eighth of them", short)


def cookbook(home: HomeFolder) -> None:
    def ask(query: str) -> None:
        with connect(home.path) as db:
            db.execute(query).fetchall()

    page = (Path(__file__).parents[1] / "docs/cookbook.md").read_text(encoding="utf-8")
    took = max(seconds(partial(ask, q)) for q in re.findall(r"```sql\n(.*?)```", page, re.S))
    floor = seconds(partial(ask, TABLE))
    row(
        "The slowest cookbook query",
        f"{took:.2f} s",
        "a league table",
        f"{floor:.2f} s",
        took / floor,
    )


def main(path: Path) -> None:
    with TemporaryDirectory() as folder:
        commands(home := HomeFolder(path), Path(folder))
    long_table(home)
    cookbook(home)
