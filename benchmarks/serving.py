"""The web app's pages, beside the query that a league table takes."""

import random
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import requests

from benchmarks.harness import SHOTBASE, row, seconds
from warehouse import connect

SAMPLES = 60
PAGES = {
    "A league's page": "/leagues/{league}/{season}",
    "A match's page": "/matches/{match_id}",
    "A club's page": "/teams/{team_id}?season={season}",
    "A prediction": "/predict?home={team_id}&away={opponent_id}&as_of={match_date:%Y-%m-%d}",
    "A player's page": "/players/{player_id}",
}


@contextmanager
def served(home: Path) -> Iterator[str]:
    words = [*SHOTBASE, "web", "--port", "0", "--home", str(home)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().split()[3]
            get(url)
            yield url
        finally:
            server.terminate()


def get(url: str) -> None:
    requests.get(url, timeout=60).raise_for_status()


def main(home: Path) -> None:
    with connect(home) as db, served(home) as url:
        # By shot, so that busy players come up most.
        shots = db.sql("from shot_details where month(match_date) = 3 order by shot_id").df()
        picked = shots.iloc[random.Random(0).sample(range(len(shots)), SAMPLES)].to_dict("records")
        table = "from league_table('EPL', 2015)"
        query_ms = 1000 * median(seconds(lambda: db.sql(table).fetchall()) for _ in range(SAMPLES))
        for name, page in PAGES.items():
            paths = sorted({page.format_map(shot) for shot in picked})
            page_ms = 1000 * median(seconds(partial(get, url + path)) for path in paths)
            work, baseline = f"{name}, first visit", "a league table's query"
            row(work, f"{page_ms:.0f} ms", baseline, f"{query_ms:.0f} ms", page_ms / query_ms)
