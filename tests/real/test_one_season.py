"""A real season, as it would arrive night by night."""

import json
from datetime import date

import psutil

from benchmarks.harness import replay
from tests.helpers import all_gone, cli, contents, start, value, wait_for
from warehouse.home import HomeFolder

FAULTS = [f"--fault={kind}=0.05" for kind in ("reset", "503", "truncate")]
MONTHS = [date(2022 + month // 12, month % 12 + 1, 1) for month in range(8, 19)]


def kill_a_run(home, source, options, when):
    with start("run", *options, home=home) as run:
        wait_for(lambda: when(source) or run.poll() is not None)
        children = psutil.Process(run.pid).children(recursive=True)
        run.kill()
    assert run.returncode == -9 and all_gone(children)


def test_month_by_month_with_faults_and_kills_equals_one_clean_run(home, tmp_path):
    kills = {
        0: lambda source: source.requests() > 30,
        2: lambda source: source.requests() > 100,
        5: lambda _: list(home.path.glob(".shotbase.duckdb.part")),
        7: lambda _: list(home.path.glob(".shotbase.duckdb.part.wal")),
    }
    for step, today in enumerate(MONTHS):
        with replay("--as-of", today, "--seed", step, *FAULTS) as source:
            options = (*source.scraping, "--seasons", 2022, "--today", today)
            if step in kills:
                kill_a_run(home, source, options, kills[step])
            run = cli("run", *options, home=home)
            assert run.exit_code == 0, run.stderr
        if today == date(2023, 3, 1):
            listed = json.loads(
                cli("forecasts", "--today", today, "--format", "json", home=home).stdout
            )
            coming = "select count(*) from matches where not is_played and match_date between '2023-03-01' and '2023-03-15'"
            assert len(listed) == value(home, coming) > 90
    clean = HomeFolder(tmp_path / "clean")
    with replay() as source:
        cli("ingest", *source.scraping, "--seasons", 2022, home=clean)
    assert contents(home, "shots", "matches") == contents(clean, "shots", "matches")


def test_a_recheck_takes_in_the_sources_revisions(home):
    shots = "select count(*) from shots where match_id = 17549"
    scope = ("--leagues", "Bundesliga", "--seasons", "2020-2021")
    with replay("--first-versions") as source:
        cli("ingest", *source.scraping, *scope, home=home)
    assert value(home, shots) == 19
    with replay() as source:
        cli("ingest", *source.scraping, *scope, "--recheck", home=home)
        assert source.requests() == 2
    assert value(home, shots) == 26
