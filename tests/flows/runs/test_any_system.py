"""What must hold on Linux, macOS and Windows alike: the swap, text, and a home's names."""

import mimetypes
import os
import re
import shutil
import stat
import subprocess
import sys
import threading
from pathlib import Path

import duckdb
import pytest
from fastapi.testclient import TestClient

import warehouse
from benchmarks.harness import SHOTBASE
from flows.system import expand_paths
from tests.flows.runs.test_publishing import another_process
from tests.helpers import IS_WINDOWS, ROOT, cli, contents, run_pipeline, start, value
from warehouse.errors import BusyError
from warehouse.system import powershell_word
from warehouse.web.app import create_app

SEASONS = "select count(*) from coverage"
KILLED_IN_THE_SWAP = """
import os, sys
from flows.cli.main import main

steps, real = int(os.environ["STEPS"]), os.replace

def moving(move):
    def stand_in(source, target):
        global steps
        if move is real and os.path.basename(target) == "shotbase.duckdb" and os.path.exists(target):
            raise PermissionError  # as Windows does
        move(source, target)
        if "shotbase.duckdb" in os.path.basename(source):
            steps -= 1
            if not steps:
                os._exit(9)
    return stand_in

os.replace, os.rename = moving(os.replace), moving(os.rename)
main()
"""


def leftovers(home):
    return [path.name for path in home.path.glob(".*")]


@pytest.mark.usefixtures("ingested")
def test_a_publish_under_readers_who_keep_what_they_opened(home, site):
    client = TestClient(create_app(home), base_url="http://127.0.0.1")
    assert len(client.get("/api/status").json()["coverage"]) == 1
    with another_process(home, read_only=True), warehouse.connect(home.path) as notebook:
        for _ in range(2):
            run_pipeline("ingest", home, site, seasons="2021", lock_wait=0)
        assert notebook.execute(SEASONS).fetchall() == [(1,)] and value(home, SEASONS) == 2
    assert len(client.get("/api/status").json()["coverage"]) == 2
    cli("rebuild", home=home)
    assert not leftovers(home)


def kill_a_rebuild(home, after_steps):
    command = (*SHOTBASE[:-1], KILLED_IN_THE_SWAP)
    with start("rebuild", home=home, command=command, env={"STEPS": str(after_steps)}) as run:
        assert run.wait() == 9, run.stderr.read()


@pytest.mark.parametrize("steps", [1, 2, 3], ids=["old aside", "new in place", "old renamed"])
@pytest.mark.usefixtures("ingested")
def test_a_kill_at_each_step_of_a_swap_leaves_a_whole_file(home, steps):
    with duckdb.connect(home.database) as db:
        db.execute("create table notes as select 7 as note")
    before = contents(home)
    kill_a_rebuild(home, steps)
    assert contents(home) == before and "EPL" in cli("status", home=home).stdout
    cli("rebuild", home=home)
    assert value(home, "from notes") == 7 and home.database.exists() and not leftovers(home)


@pytest.mark.usefixtures("ingested")
def test_a_file_made_after_a_kill_in_the_swap_does_not_replace_the_warehouse(home):
    with duckdb.connect(home.database) as db:
        db.execute("create table notes as select 7 as note")
    kill_a_rebuild(home, after_steps=1)
    with duckdb.connect(home.database) as db:
        db.execute("create table later as select 8 as note")
    assert value(home, "from notes") == 7
    assert "is kept as" in cli("rebuild", home=home).stderr
    assert value(home, "from notes") == 7 and not leftovers(home)
    (kept,) = home.path.glob("made-during-publish-*.duckdb")
    with duckdb.connect(kept) as db:
        assert db.execute("from later").fetchall() == [(8,)]


@pytest.mark.usefixtures("ingested")
def test_a_file_restored_as_read_only_is_published_over(home, site):
    home.database.chmod(0o444)
    run_pipeline("ingest", home, site, seasons="2021")
    assert value(home, SEASONS) == 2 and not leftovers(home)
    assert home.database.stat().st_mode & stat.S_IWRITE


@pytest.mark.skipif(not IS_WINDOWS, reason="only on Windows can a reader forbid a rename")
@pytest.mark.usefixtures("ingested")
def test_a_handle_that_forbids_the_swap_is_waited_for_and_then_named(home, site):
    with home.database.open("rb") as handle:
        with pytest.raises(BusyError, match="A program has it open"):
            run_pipeline("ingest", home, site, seasons="2021", lock_wait=0)
        assert value(home, SEASONS) == 1
        threading.Timer(4, handle.close).start()
        run_pipeline("ingest", home, site, seasons="2021", lock_wait=60)
    assert value(home, SEASONS) == 2


@pytest.mark.usefixtures("ingested")
def test_names_and_percent_signs_survive_the_arguments_and_pipes(home):
    query, narrow = (
        "select 'Özil, Szczęsny' as names, '%PATH% *' as signs",
        {"PYTHONIOENCODING": "cp1252"},
    )
    wanted = 'names,signs\n"Özil, Szczęsny",%PATH% *\n'.encode()
    for argument, given in ((query, None), ("-", query.encode("utf-8-sig"))):
        with start("sql", argument, "--format", "csv", home=home, env=narrow, encoding=None, stdin=subprocess.PIPE) as run:  # fmt: skip
            assert run.communicate(given)[0] == wanted
    with start("table", "Szczęsny", home=home, env=narrow) as run:
        assert "no league 'Szczęsny'" in run.communicate()[1]


@pytest.mark.usefixtures("ingested")
def test_a_query_in_utf_16_is_refused_in_a_sentence(home):
    with start("sql", "-", home=home, encoding=None, stdin=subprocess.PIPE) as run:
        assert run.communicate("select 1".encode("utf-16"))[1].startswith(
            b"Error: The query is not"
        )


def test_paths_are_expanded_as_a_shell_would_but_brackets_stay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("shots1.csv", "shots[1].csv"):
        (tmp_path / name).touch()
    assert expand_paths(["import", "shots[1].csv"]) == ["import", "shots[1].csv"]
    assert expand_paths(["import", "shots[1].*", "*.rds"]) == ["import", "shots[1].csv", "*.rds"]
    assert expand_paths(["import", "*.csv"]) == ["import", "shots1.csv", "shots[1].csv"]
    assert expand_paths(["sql", "*"]) == ["sql", "*"]
    assert Path(expand_paths(["export", "~/out"])[1]) == Path.home() / "out"


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them(modelled):
    mimetypes.add_type("text/plain", ".js")
    client = TestClient(create_app(modelled), base_url="http://127.0.0.1")
    assert client.get("/static/page.js").headers["content-type"].startswith("text/javascript")


@pytest.mark.skipif(not IS_WINDOWS, reason="only Windows forbids a quote in a name")
def test_a_quote_that_a_shell_left_in_the_home_is_named(tmp_path):
    assert "ends in a backslash" in cli("status", "--home", f'{tmp_path}"', status=1).stderr


def test_a_home_has_only_names_that_every_system_allows(modelled):
    names = [path.relative_to(modelled.path).as_posix() for path in modelled.path.rglob("*")]
    names += value(modelled, "select list(distinct archive_file) from match_versions")
    assert len(names) > 300 and not [name for name in names if re.search(r'[\\:*?"<>|]', name)]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (r"C:\data\shots", r"C:\data\shots"),
        (r"C:\My $data", r"'C:\My $data'"),
        ("analyst's ‘home’", "'analyst''s ‘‘home’’'"),
    ],
)
def test_a_word_for_powershell(text, word):
    assert powershell_word(text) == word


@pytest.mark.slow
def test_a_checkout_with_crlf_line_ends_reads_and_makes_the_same_warehouse(modelled_copy, tmp_path):
    for top in ("etl", "flows", "sql", "warehouse"):
        copy = shutil.copytree(
            ROOT / top, tmp_path / "crlf" / top, ignore=shutil.ignore_patterns("__pycache__")
        )
        for file in copy.rglob("*.*"):
            file.write_bytes(re.sub(rb"\r?\n", b"\r\n", file.read_bytes()))
    before = contents(modelled_copy)
    for command in (["table", "EPL"], ["rebuild"]):
        run = subprocess.run(
            [sys.executable, *SHOTBASE[1:], *command, "--home", modelled_copy.path],
            cwd=tmp_path / "crlf", env=os.environ, capture_output=True, encoding="utf-8",
        )  # fmt: skip
        assert run.returncode == 0 and "up to date" not in run.stderr, run.stderr
    assert contents(modelled_copy) == before
