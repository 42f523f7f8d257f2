"""The real command in its own process, with the Prefect server that it starts for itself."""

import signal
import socket
import time

import psutil
import pytest

from benchmarks.harness import SHOTBASE
from flows.hosting.local_server import secret
from tests.etl.importers.test_result_tables import save_workbook_with_a_far_row
from tests.helpers import (
    all_gone,
    cli,
    contents,
    only_on_posix,
    prefect_search,
    rows,
    run_pipeline,
    start,
)


@only_on_posix("only POSIX sends these signals to another process")
@pytest.mark.usefixtures("ingested")
def test_stopped_runs_lose_nothing_and_leave_nothing_running(home, site):
    before = contents(home)
    site.asked.clear()
    due = site.match_ids(2021)[:8]
    for place, stop in ((2, signal.SIGKILL), (4, signal.SIGINT), (6, signal.SIGTERM)):
        reached, release = site.stall_at(due[place])
        # A test runner in the background ignores Ctrl-C, and its children would inherit that.
        with start(
            "run",
            *site.options(),
            home=home,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as run:
            assert reached.wait(180)
            children = psutil.Process(run.pid).children(recursive=True)
            second = cli("ingest", *site.options(), home=home, status=1)
            assert "already using" in second.stderr
            run.send_signal(stop)
            said = run.communicate(timeout=60)[1]
        release.set()
        assert children and all_gone(children)
        assert stop == signal.SIGKILL or (
            run.returncode == 1 and "Interrupted" in said and "Traceback" not in said
        )
        assert contents(home) == before
    run_pipeline("ingest", home, site, seasons="2021")
    assert sorted(site.take_match_requests()) == sorted(due + due[2::2])
    assert [o for (o,) in rows(home, "select outcome from runs order by run_id")][1:] == [
        "interrupted"
    ] * 3 + ["complete"]


def test_a_failed_run_is_a_failed_flow_run_with_an_artifact_on_the_users_server(
    home, site, prefect_url
):
    site.fault = lambda path, payload: (403, b"Not today")
    with start(
        "run",
        *site.options(),
        home=home,
        env={"PREFECT_API_URL": prefect_url, "PREFECT_API_AUTH_STRING": secret()},
    ) as run:
        said = run.communicate()[1]
    assert run.returncode == 1 and "Not today" in said and "Traceback" not in said
    assert not (home.prefect / "prefect.db").exists()
    (ours,) = (
        found for found in prefect_search(prefect_url, "flow_runs", sort="START_TIME_DESC")
        if found["parameters"]["options"]["home"] == str(home.path) and not found["parent_task_run_id"]
    )  # fmt: skip
    assert ours["state_type"] == "FAILED"
    wanted = {"flow_run_id": {"any_": [ours["id"]]}, "key": {"any_": ["shotbase-run"]}}
    (artifact,) = prefect_search(prefect_url, "artifacts", artifacts=wanted)
    assert "failed" in artifact["data"] and "Not today" in artifact["data"]


@only_on_posix("only POSIX has a SIGTERM that can be handled")
def test_sigterm_ends_a_long_import_and_nothing_is_kept(home, tmp_path):
    no_limit = "import etl.importers.formats.table as t; t.MAX_ROWS = 10**10; " + SHOTBASE[-1]
    far_row = save_workbook_with_a_far_row(tmp_path)
    with start("import", far_row, home=home, command=(*SHOTBASE[:-1], no_limit)) as run:
        assert "Reading files" in run.stderr.readline()
        time.sleep(2)
        run.terminate()
        assert "Interrupted" in run.communicate(timeout=20)[1]
    assert run.returncode == 1 and not list(home.archive.rglob("*.gz"))


@pytest.mark.usefixtures("ingested")
def test_ctrl_c_ends_a_run_in_a_sentence_and_takes_its_server_with_it(home, site):
    """The process raises the signal itself, since on Windows another needs a console for that."""
    when_called = "import signal, sys, threading; signal.signal(signal.SIGINT, signal.default_int_handler); import socket; s = socket.create_server(('127.0.0.1', 0)); print(s.getsockname()[1], flush=True); threading.Thread(target=lambda: (s.accept(), signal.raise_signal(signal.SIGINT)), daemon=True).start(); "
    reached, release = site.stall_at(site.match_ids(2021)[2])
    before, command = contents(home), (*SHOTBASE[:-1], when_called + SHOTBASE[-1])
    with start("run", *site.options(), home=home, command=command) as run:
        port = int(run.stdout.readline())
        assert reached.wait(180)
        children = psutil.Process(run.pid).children(recursive=True)
        socket.create_connection(("127.0.0.1", port)).close()
        said = run.communicate(timeout=60)[1]
    release.set()
    assert run.returncode == 1 and "Interrupted" in said and "Traceback" not in said
    assert children and all_gone(children) and contents(home) == before
