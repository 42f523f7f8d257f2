"""Made-up data, a site that can misbehave, and short ways to run and query the product."""

import gzip
import json
import os
import re
import shlex
import subprocess
import sys
import threading
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest
import requests
from filelock import FileLock
from typer.testing import CliRunner

import warehouse
from benchmarks.harness import SHOTBASE
from etl.simulation.site import SimulatedSite
from flows import pipeline
from flows.cli.main import make_app
from flows.hosting.local_server import secret
from flows.options import Options
from warehouse.database import definitions
from warehouse.home import HomeFolder

APP = make_app()
ROOT = Path(__file__).parents[1]

HOLDING_PAGE = b"<html><title>Sorry</title><body><h1>Back after the weekend</h1></body></html>"


class FaultySite(SimulatedSite):
    """`fault(path, payload)` may return another payload, or (status, body), or None for no fault."""

    url = ""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.asked = []
        self.files = {}
        self.fault = lambda path, payload: None

    def reply(self, path):
        self.asked.append(path)
        payload = self.payload(path)
        answer = self.fault(path, payload) or payload or (404, b"Not found")
        if path in self.files and answer == (404, b"Not found"):
            answer = 200, self.files[path]
        status, body = answer if isinstance(answer, tuple) else (200, json.dumps(answer).encode())
        return status, gzip.compress(body, 1)

    def take_match_requests(self):
        asked, self.asked = self.asked, []
        return [int(path.rpartition("/")[2]) for path in asked if "Match" in path]

    def stall_at(self, match_id):
        """Events: that the match has been asked for, and one that lets the reply go."""
        reached, release = threading.Event(), threading.Event()

        def fault(path, payload):
            if path.endswith(f"/{match_id}") and not reached.is_set():
                reached.set()
                release.wait(120)

        self.fault = fault
        return reached, release

    def options(self, seasons="2020-2021"):
        return (
            "--base-url",
            self.url,
            "--rate",
            0,
            "--leagues",
            "EPL",
            "--seasons",
            seasons,
            "--today",
            self.today,
        )

    def match_ids(self, season):
        return [
            int(i) for i, (_, fixture) in self.fixtures.items() if fixture["season"] == str(season)
        ]


def options_for(home, site=None, **options):
    if site:
        usual = {"leagues": "EPL", "seasons": "2020", "base_url": site.url, "rate": 0}
        options = usual | {"today": site.today} | options
    return Options(home=home.path, **options)


def run_pipeline(name, home, site=None, **options):
    """Do what the flow of this name does, without Prefect."""
    getattr(pipeline, name)(options_for(home, site, **options))


def cli(*arguments, home=None, status=0, **more):
    words = [*map(str, arguments), *(["--home", str(home.path)] if home else [])]
    result = CliRunner().invoke(APP, words, catch_exceptions=False, **more)
    assert result.exit_code == status, result.stderr
    return result


def start(*arguments, home, env=None, command=SHOTBASE, **more):
    """The real command, in a process of its own."""
    return subprocess.Popen(
        [*command, *map(str, arguments), "--home", home.path],
        env=os.environ | (env or {}),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | more,
    )


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def all_gone(processes):
    def is_alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return wait_for(lambda: not any(map(is_alive, processes)), 30)


def prefect_search(url, path, password=None, **query):
    auth = tuple((password or secret()).split(":"))
    return requests.post(f"{url}/{path}/filter", json=query, auth=auth, timeout=60).json()


def rows(home, query):
    with warehouse.connect(home.path) as db:
        return db.execute(query).fetchall()


def value(home, query):
    return rows(home, query)[0][0]


def contents(home, *relations):
    """A count and checksum of each relation; by default, of every public table but the runs' history."""
    tables = [
        r.short_name for r in definitions.relations().values() if r.is_public and r.kind == "table"
    ]
    with warehouse.connect(home.path) as db:
        return {
            name: db.execute(f"select count(*), sum(hash(t)) from {name} as t").fetchall()
            for name in relations or set(tables) - {"runs", "match_changes"}
        }


def shot(**changes):
    """One valid shot in the source's form."""
    return {
        "id": "1", "minute": "10", "result": "MissedShots", "X": "0.9", "Y": "0.5", "xG": "0.1",
        "player": "Ada Quill", "h_a": "h", "player_id": "7", "situation": "OpenPlay",
        "season": "2020", "shotType": "RightFoot", "match_id": "50", "h_team": "Northby",
        "a_team": "Southby", "h_goals": "0", "a_goals": "0", "date": "2020-09-19 15:00:00",
        "player_assisted": None, "lastAction": "Pass",
    } | {name: str(given) for name, given in changes.items()}  # fmt: skip


def match_of(*shots):
    sides = {side: [one for one in shots if one["h_a"] == side] for side in "ha"}
    return {"shots": sides, "rosters": {"h": [], "a": []}}


def shots_of(league, season):
    """A simulated league's season as a table, in the source's form."""
    sides = (side for f in league.fixtures(season) for side in league.match(f)["shots"].values())
    return pd.DataFrame([shot for side in sides for shot in side])


def load(home, *arguments, status=0):
    return cli("import", *arguments, "--no-model", home=home, status=status)


def shared_home(tmp_path_factory, name, fill):
    """Return a home that the first worker to ask for it fills, and all the others read."""
    root = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        root = root.parent
    with FileLock(root / f"{name}.lock"):
        if not (root / f"{name}.done").exists():
            fill(HomeFolder(root / name))
            (root / f"{name}.done").touch()
    return HomeFolder(root / name)


IS_WINDOWS = sys.platform == "win32"


def only_on_posix(reason):
    return pytest.mark.skipif(IS_WINDOWS, reason=reason)


def shell_words(command):
    """Split a command that we have printed as the user's shell would."""
    if not IS_WINDOWS:
        return shlex.split(command)
    words = re.findall(r"'((?:[^']|'')*)'|(\S+)", command)
    return [bare or quoted.replace("''", "'") for quoted, bare in words]
