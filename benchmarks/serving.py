"""The web app, beside that of the first release on a home of its own."""

import os
import random
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import requests

from benchmarks.harness import SHOTBASE, measure, replay, row, seconds
from warehouse import connect

RELEASE, RELEASE_COMMIT = "0.1.0", "5301bc8"
SAMPLES, CLIENTS = 60, 20
PAGES = {
    "Search": "/search?q={5}",
    "League": "/leagues/{0}/{1}",
    "Match": "/matches/{2}",
    "Team": "/teams/{3}?season={1}",
    "Player": "/players/{4}",
}


def first_release(folder: Path) -> tuple[Path, dict[str, Any]]:
    """Its home, and how to start its code."""
    (code := folder / "code").mkdir(parents=True)
    root = Path(__file__).parents[1]
    packed = subprocess.check_output(["git", "archive", RELEASE_COMMIT], cwd=root)
    subprocess.run(["tar", "-x"], input=packed, cwd=code, check=True)
    how = {"cwd": code, "env": os.environ | {"PYTHONPATH": str(code)}}
    with replay() as source:
        measure(*SHOTBASE, "run", *source.scraping, "--home", folder / "home", **how)
    return folder / "home", how


@contextmanager
def served(home: Path, **how: Any) -> Iterator[str]:
    words = [*SHOTBASE, "web", "--port", "0", "--home", str(home)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, **how) as server:
        try:
            assert server.stdout
            get(url := server.stdout.readline().split()[3], "/")
            yield url
        finally:
            server.terminate()


def get(url: str, path: str) -> None:
    requests.get(url + path, timeout=60).raise_for_status()


def crowd(url: str, paths: list[str]) -> float:
    """Requests a second."""
    with ThreadPoolExecutor(CLIENTS) as pool:
        return len(paths) / seconds(lambda: list(pool.map(partial(get, url), paths)))


def main(home: Path, folder: Path) -> None:
    with connect(home) as db:
        # By shot, so that busy teams and players come up most.
        query = (
            "select league, season, match_id, team_id, player_id, player from shots order by all"
        )
        picked = random.Random(0).sample(db.execute(query).fetchall(), SAMPLES)
    old_home, how = first_release(folder)
    servers = partial(served, home), partial(served, old_home, **how)
    with servers[0]() as new, servers[1]() as old:
        for name, page in PAGES.items():
            paths = sorted({page.format(*shot) for shot in picked})
            turns = [[seconds(partial(get, url, path)) for url in (new, old)] for path in paths]
            ours, theirs = (1000 * median(times) for times in zip(*turns, strict=True))
            row(
                f"{name} page, first visit",
                f"{ours:.0f} ms",
                RELEASE,
                f"{theirs:.0f} ms",
                ours / theirs,
            )
    paths = list(dict.fromkeys(page.format(*shot) for shot in picked for page in PAGES.values()))
    with servers[0]() as new, servers[1]() as old:
        for work in ("each page once", "the same pages again"):
            ours, theirs = crowd(new, paths), crowd(old, paths)
            rates = (f"{rate:.0f} a second" for rate in (ours, theirs))
            row(f"{CLIENTS} clients, {work}", next(rates), RELEASE, next(rates), ours / theirs)
