"""The real data on loopback, and the time and memory of a command. The tests use these too."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import requests

SHARED = Path(os.environ.get("SHOTBASE_SHARED") or Path(__file__).parents[2] / "shared").absolute()
SHOTBASE = (sys.executable, "-c", "from flows.cli.main import main; main()")


@dataclass(frozen=True)
class Replay:
    url: str

    @property
    def scraping(self) -> tuple[str, ...]:
        """The options that make a run use only the stand-in for Understat."""
        return "--base-url", self.url, "--rate", "0"

    @property
    def downloads(self) -> tuple[str, ...]:
        """The addresses of the stand-ins for the mirror and openfootball."""
        return tuple(f"--{name}-url={self.url}/{name}" for name in ("mirror", "openfootball"))

    @property
    def options(self) -> tuple[str, ...]:
        """The addresses of all three."""
        return *self.scraping, *self.downloads

    def requests(self, kind: str = "match") -> int:
        """How many so far, of `match`, `league`, `mirror`, `openfootball` or `total`."""
        return int(requests.get(f"{self.url}/_requests", timeout=30).json()[kind])


@contextmanager
def replay(*options: object) -> Iterator[Replay]:
    command = [sys.executable, str(SHARED / "tools/understat-replay"), *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield Replay(server.stdout.readline().strip())
        finally:
            server.kill()


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: int
    """Of the process and all its children together, so with Prefect's server."""

    def __str__(self) -> str:
        return f"{self.seconds:.{1 + (self.seconds < 3)}f} s, {self.peak_mb:,} MB"


def measure(*command: object, **more: Any) -> Cost:
    peak, started = 0, time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen([*map(str, command)], stdout=log, stderr=log, **more)
        top = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [top, *top.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{command} ended with status {process.returncode}:\n{log.read()}")
    return Cost(time.perf_counter() - started, peak // 10**6)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def shotbase(*arguments: object, home: Path) -> Cost:
    return measure(*SHOTBASE, *arguments, "--home", home)


def row(work: str, ours: str, baseline: str, theirs: str, ratio: float) -> None:
    """A line of the table in docs/performance.md."""
    print(f"| {work} | {ours} | {baseline} | {theirs} | {ratio:.2f} |", flush=True)


def compare(work: str, ours: Cost, baseline: str, theirs: Cost) -> None:
    row(work, str(ours), baseline, str(theirs), ours.seconds / theirs.seconds)


def middle(costs: list[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]
