"""The lock, and the record of how each run ended."""

import json
import os
import threading

import pytest

from flows.runs import publishing, records
from flows.runs.failures import RunError
from flows.runs.locks import only_one
from tests.helpers import cli, rows, run_pipeline

OUTCOMES = "select outcome from runs order by run_id"


def last_outcome(home):
    return json.loads(cli("status", "--format", "json", home=home).stdout)["runs"][0]["outcome"]


@pytest.mark.parametrize("is_swapped", [False, True])
@pytest.mark.usefixtures("ingested")
def test_a_run_that_ends_at_the_swap_is_recorded_as_it_was(home, site, monkeypatch, is_swapped):
    def die(live, backs_up_old_file):
        if is_swapped:
            live.replace_with_draft()
        patch.setattr(records.Record, "save", lambda *_: None)  # a killed process writes no more
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(publishing, "publish", die)
        run_pipeline("ingest", home, site, seasons="2021")
    assert last_outcome(home) == "interrupted"
    run_pipeline("ingest", home, site, seasons="2021")
    home.database.unlink()
    cli("rebuild", home=home)
    assert rows(home, OUTCOMES)[1] == ("complete" if is_swapped else "interrupted",)
    assert rows(home, "select count(*), count(distinct match_id) from match_changes") == [(20, 20)]


@pytest.mark.usefixtures("ingested")
def test_a_second_thread_is_refused_as_a_second_process_is(home, site):
    reached, release = site.stall_at(site.match_ids(2021)[1])
    first = threading.Thread(target=lambda: run_pipeline("ingest", home, site, seasons="2021"))
    first.start()
    try:
        assert reached.wait(60)
        assert last_outcome(home) == "running"
        with pytest.raises(RunError, match="already using"):
            run_pipeline("rebuild", home)
    finally:
        release.set()
        first.join()
    assert rows(home, OUTCOMES) == [("complete",), ("complete",)]


@pytest.mark.usefixtures("ingested")
def test_a_killed_run_is_not_running_whoever_has_its_pid(home):
    killed = records.Record("run")
    killed.save(home)
    file = home.runs / f"{killed.run_id}.json"
    file.write_text(json.dumps(json.loads(file.read_text("utf-8")) | {"pid": os.getpid()}))
    assert last_outcome(home) == "interrupted"
    with only_one(home, "run"):
        assert last_outcome(home) == "running"


@pytest.mark.usefixtures("ingested")
def test_a_failed_run_puts_no_empty_warehouse_in_place_of_a_lost_one(home, save):
    home.database.unlink()
    cli("import", save("junk.txt", "hello"), home=home, status=1)
    assert not home.database.exists()
