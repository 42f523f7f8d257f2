"""The reading commands, the cookbook and the web app, on a home that holds the real data.

python -m benchmarks.reading HOME
"""

import random
import re
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import requests

from benchmarks.harness import SHOTBASE
from warehouse import connect
from warehouse.home import HomeFolder
from warehouse.query import filters as queries
from warehouse.web.calculator import Shot

BARE = (
    "import duckdb, sys; print(duckdb.connect(sys.argv[1], True).execute(sys.argv[2]).fetchall())"
)
SAMPLES, CLIENTS = 100, 20


def milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def commands(home: HomeFolder) -> None:
    table, wanted = "from league_table('EPL', 2015)", queries.Filter("EPL", 2015)
    with connect(home.path) as db:
        same = {
            ("sql", table): table,
            ("scorelines", "--league", "EPL", "--season", "2015"): queries.scorelines(
                db, wanted, None
            ),
            ("forecasts",): queries.coming_forecasts(db, queries.Filter(), home.today()),
        }
    run = partial(subprocess.run, capture_output=True, check=True)
    for arguments, query in same.items():
        pair = (
            [*SHOTBASE, *arguments, "--home", str(home.path)],
            [sys.executable, "-c", BARE, str(home.database), query],
        )
        turns = [[milliseconds(partial(run, command)) for command in pair] for _ in range(15)]
        ours, bare = map(median, zip(*turns, strict=True))
        print(f"{arguments[0]:12} {ours:4.0f} ms, {ours / bare:.1f} x a bare script")


def long_output(home: HomeFolder) -> None:
    def seconds(*command: object) -> float:
        run = partial(subprocess.run, [*map(str, command)], stdout=subprocess.DEVNULL, check=True)
        return median(milliseconds(run) for _ in range(3)) / 1000

    ours = (*SHOTBASE, "sql", "from shot_details", "--home", home.path)
    for form in ("csv", "json"):
        copy = f"copy (from shot_details) to '/dev/stdout' (format {form})"
        took, bare = (
            seconds(*ours, "--format", form),
            seconds(sys.executable, "-c", BARE, home.database, copy),
        )
        print(f"shot_details as {form}: {took:.1f} s, {took / bare:.1f} x DuckDB's COPY")
    with subprocess.Popen([*map(str, ours)], stdout=subprocess.PIPE) as table:
        assert table.stdout
        print(f"As a table: the first row in {milliseconds(table.stdout.readline):.0f} ms")
        table.kill()


def crowd(paths: list[str], url: str) -> None:
    """Each address is asked for once, so nothing can come from a cache."""
    with ThreadPoolExecutor(CLIENTS) as pool:
        started = time.perf_counter()
        times = list(
            pool.map(
                lambda p: milliseconds(
                    lambda: requests.get(url + p, timeout=60).raise_for_status()
                ),
                paths,
            )
        )
    rate = len(paths) / (time.perf_counter() - started)
    print(
        f"{CLIENTS} clients: {rate:.0f} requests a second, p95 {quantiles(times, n=20)[-1]:.0f} ms"
    )


def cookbook(home: HomeFolder) -> None:
    def ask(query: str) -> None:
        with connect(home.path) as db:
            db.execute(query).fetchall()

    page = (Path(__file__).parents[1] / "docs/cookbook.md").read_text(encoding="utf-8")
    found = re.findall(r"```sql\n(.*?)```", page, re.S)
    print(f"The slowest cookbook query: {max(milliseconds(partial(ask, q)) for q in found):.0f} ms")


def web(home: HomeFolder, url: str) -> None:
    with connect(home.path) as db:
        # By shot, so that busy teams and players come up most.
        shots = db.execute(
            "select league, season, match_id, team_id, player_id, player from shots order by all"
        ).fetchall()
    picked, session = random.Random(0).sample(shots, SAMPLES), requests.Session()

    def report(name: str, calls: list[Callable[[], requests.Response]]) -> None:
        calls[0]().raise_for_status()
        times = [milliseconds(lambda call=call: call().raise_for_status()) for call in calls]  # type: ignore[misc]
        print(f"{name:32} median {median(times):4.0f} ms, p95 {quantiles(times, n=20)[-1]:4.0f} ms")

    pages = "/ /search?q={5} /leagues/{0}/{1} /matches/{2} /teams/{3} /teams/{3}?season=all"
    for path in [*pages.split(), "/players/{4}", "/calculator"]:
        report(path, [partial(session.get, url + path.format(*shot)) for shot in picked])
    kinds = (
        "/search?q={5}",
        "/leagues/{0}/{1}",
        "/matches/{2}",
        "/teams/{3}?season={1}",
        "/players/{4}",
    )
    crowd(list(dict.fromkeys(kind.format(*shot) for shot in picked for kind in kinds)), url)
    matches = [session.get(f"{url}/api/matches/{shot[2]}").json()["shots"] for shot in picked]
    bodies = [{"shots": [{k: shot[k] for k in Shot.model_fields} for shot in m]} for m in matches]
    report(
        "Scoring a match's shots",
        [partial(session.post, f"{url}/api/score", json=b) for b in bodies],
    )


def main(path: str) -> None:
    home = HomeFolder(path)
    commands(home)
    long_output(home)
    cookbook(home)
    command = [*SHOTBASE, "web", "--port", "0", "--home", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            web(home, server.stdout.readline().split()[3])
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
