"""The mirror's stand-ins, from an empty home."""

import psutil

from benchmarks.harness import replay
from tests.helpers import all_gone, cli, contents, start, wait_for
from warehouse.home import HomeFolder

FAULTS = [f"--fault={kind}=0.2" for kind in ("reset", "truncate")] + ["--fault=expired"]


def test_faults_and_a_kill_give_the_same_contents(home, tmp_path):
    scope = ("--source", "mirror", "--seasons", 2014)
    with replay(*FAULTS) as source:
        with start("ingest", *scope, *source.options, home=home) as run:
            wait_for(lambda: source.requests("mirror") > 1)
            children = psutil.Process(run.pid).children(recursive=True)
            run.kill()
        assert run.returncode == -9 and all_gone(children)
        cli("ingest", *scope, *source.options, home=home)
    with replay() as source:
        cli("ingest", *scope, *source.options, home=(clean := HomeFolder(tmp_path / "clean")))
    assert contents(home) == contents(clean)
