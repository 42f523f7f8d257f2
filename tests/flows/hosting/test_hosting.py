"""The Prefect server that we start, and the settings of the user's that it must not follow."""

import shutil
import sqlite3
import time
from contextlib import closing
from itertools import takewhile

import psutil
import pytest
import requests

from flows.hosting import history
from flows.hosting.local_server import secret
from flows.system import make_private
from tests.helpers import (
    IS_WINDOWS,
    all_gone,
    cli,
    contents,
    only_on_posix,
    prefect_search,
    run_pipeline,
    start,
    value,
    wait_for,
)
from warehouse.home import HomeFolder


def is_private(path):
    if not IS_WINDOWS:
        return path.stat().st_mode & 0o077 == 0
    import win32security as security

    found = security.GetFileSecurity(str(path), security.DACL_SECURITY_INFORMATION)
    entries = found.GetSecurityDescriptorDacl()
    allowed = {
        security.ConvertSidToStringSid(entries.GetAce(n)[2]) for n in range(entries.GetAceCount())
    }
    return len(allowed - {"S-1-5-18"}) == 1  # Wine adds the system's own account


@pytest.mark.skipif(not IS_WINDOWS, reason="on POSIX a private folder hides what is in it")
def test_files_already_in_a_folder_become_private_with_it(tmp_path):
    (tmp_path / "prefect.db").touch()
    assert not is_private(tmp_path / "prefect.db")
    make_private(tmp_path)
    assert is_private(tmp_path / "prefect.db")


def test_the_server_lets_in_only_this_user(prefect_url):
    ours, url = {"auth": tuple(secret().split(":"))}, f"{prefect_url}/deployments/filter"

    def status(url, **more):
        return requests.post(
            url, data='{"name": "x"}' * url.endswith("/") or "{}", timeout=60, **more
        ).status_code

    assert status(url, **ours, headers={"Content-Type": "application/json"}) == 200
    assert status(url) == 401
    assert status(f"{prefect_url}/flows/", headers={"Origin": "http://page.invalid"}) == 401
    assert status(url, **ours, headers={"Host": "page.invalid"}) == 400


def test_the_users_prefect_settings_neither_move_our_database_nor_add_retries(tmp_path, site):
    home, theirs = HomeFolder(tmp_path / "a%20b"), tmp_path / "their-prefect"
    theirs.mkdir()
    (theirs / "prefect.db").write_text("mine")
    site.fault = lambda path, payload: (403, b"No") if "League" in path else None
    settings = {f"PREFECT_{kind}_DEFAULT_RETRIES": "3" for kind in ("TASKS", "FLOWS")}
    with start(
        "run", *site.options("2020"), home=home, env=settings | {"PREFECT_HOME": str(theirs)}
    ) as run:
        assert "is refusing" in run.communicate()[1]
    assert len(site.asked) == 2  # robots.txt, and the list
    assert (theirs / "prefect.db").read_text("utf-8") == "mine"
    assert is_private(home.prefect)


def test_old_runs_are_trimmed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    history.prepare(is_brief=True)
    with closing(sqlite3.connect(history.DATABASE)) as db, db:
        for day in ("2020-01-01", "2999-01-01"):
            db.execute(
                "insert into log (id, created, name, level, message, timestamp) values (?1, ?1, '', 1, '', ?1)",
                [day],
            )
    history.prepare(is_brief=True)
    with closing(sqlite3.connect(history.DATABASE)) as db:
        assert db.execute("select id from log").fetchall() == [("2999-01-01",)]


@pytest.mark.parametrize(("command", "room"), [("ingest", 100_000), ("rebuild", 1_000_000)])
@only_on_posix("only POSIX can limit the size of a process's files")
def test_a_disk_that_really_takes_no_more(home, site, command, room):
    """The first fills under Prefect's database, and the second under the draft."""
    import resource

    run_pipeline("ingest", home, site)
    before, arguments = contents(home), (command, *site.options() * (command == "ingest"))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    with start(*arguments, home=home, preexec_fn=limit) as run:
        said = run.communicate()[1]
    assert run.returncode == 1 and "disk" in said and len(said.splitlines()) < 4, said
    assert contents(home) == before
    assert not list(home.path.rglob("*.part*"))
    with start(*arguments, home=home) as run:
        assert "Published" in run.communicate()[1]


def test_a_missing_openmp_library_is_named(modelled_copy, monkeypatch):
    def fail(*_):
        raise OSError("dlopen(lib_lightgbm.dylib): Library not loaded: @rpath/libomp.dylib")

    monkeypatch.setattr("warehouse.xg.training.train", fail)
    assert "brew install libomp" in cli("model", "--refit", home=modelled_copy, status=1).stderr


def fire_a_run(schedule, home, server=1):
    """Start a run of the deployment, on the first or second server that `schedule` announces."""
    lines = [schedule.stdout.readline() for _ in range(2 * server - 1)]
    api = lines[-1].removeprefix("Prefect UI: ").strip() + "/api"
    password = (home.prefect / "password").read_text("utf-8")
    (deployment,) = wait_for(lambda: prefect_search(api, "deployments", password))
    url = f"{api}/deployments/{deployment['id']}/create_flow_run"
    auth = tuple(password.split(":"))
    # The server answers 503 while its own services hold its database.
    wait_for(lambda: requests.post(url, json={}, auth=auth, timeout=60).ok)


@only_on_posix("only POSIX lets a folder be deleted while its files are open")
def test_the_schedule_outlives_its_server_which_ends_if_its_folder_is_deleted(home, site):
    quick = {"PREFECT_RUNNER_POLL_FREQUENCY": "1"}
    with start("schedule", "--ui-port", 0, *site.options(), home=home, env=quick) as schedule:
        try:
            assert "Running on the schedule" in schedule.stderr.readline()
            time.sleep(3)
            shutil.rmtree(home.prefect)
            said = list(takewhile(lambda line: "Running on" not in line, schedule.stderr))
            assert schedule.poll() is None, said
            fire_a_run(schedule, home, server=2)
            assert "completed" in next(line for line in schedule.stderr if "Run '" in line)
        finally:
            schedule.kill()
    assert "Trying again" in said[-1] and "Traceback" not in "".join(said)


def test_a_scheduled_run_publishes_and_a_killed_schedule_leaves_nothing_running(home, site):
    quick = {"PREFECT_RUNNER_POLL_FREQUENCY": "1"}
    with start("schedule", "--ui-port", 0, *site.options("2020"), home=home, env=quick) as schedule:
        try:
            assert "Running on the schedule" in schedule.stderr.readline()
            fire_a_run(schedule, home)
            assert "completed" in next(line for line in schedule.stderr if "Run '" in line)
            assert is_private(home.prefect / "password")
            children = psutil.Process(schedule.pid).children(recursive=True)
        finally:
            schedule.kill()
    assert children and all_gone(children)
    assert value(home, "select sum(complete) from coverage") == 12
