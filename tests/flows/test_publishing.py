"""The file that analysts share with the runs."""

import errno
import shutil
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest

from etl.archive.store import Archive
from tests.helpers import cli, contents, rows, run_flow, value
from warehouse.build import schema
from warehouse.errors import BusyError

ANALYSTS_WORK = """
    create table notes (id integer primary key, note text); insert into notes values (1, 'mine');
    create view my_goals as from shots where result = 'goal';
    create schema scouting; create table scouting.targets as from players limit 2;
    create macro twice(x) as 2 * x;
"""
STILL_THERE = "select (select note from notes), count(*) > 0, twice(2), (select count(*) from scouting.targets) from my_goals"


@contextmanager
def another_process(home, *, read_only, sql="select 1"):
    code = f"import duckdb, sys; db = duckdb.connect(sys.argv[1], {read_only}); db.execute(sys.argv[2]); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", code, home.database, sql], stdin=-1, stdout=-1
    ) as child:
        assert child.stdout.readline()
        yield child
        child.kill()


def test_an_analysts_work_survives_runs_and_rebuilds(home, site):
    run_flow("ingest", home, site)
    with duckdb.connect(home.database) as db:
        db.execute(ANALYSTS_WORK)
    run_flow("ingest", home, site, seasons="2021")
    cli("rebuild", home=home)
    assert rows(home, STILL_THERE) == [("mine", True, 4, 2)]


@pytest.mark.parametrize("with_reader", [False, True])
def test_work_left_in_a_log_by_a_crashed_connection_survives(home, site, with_reader):
    run_flow("ingest", home, site)
    with another_process(home, read_only=False, sql=ANALYSTS_WORK):
        pass
    assert list(home.path.glob("*.wal"))
    with another_process(home, read_only=True) as reader:
        if not with_reader:
            reader.kill()
            reader.wait()
        run_flow("ingest", home, site, seasons="2021")
    assert not list(home.path.glob("*.wal"))
    assert rows(home, STILL_THERE) == [("mine", True, 4, 2)]


def test_a_writer_is_named_and_the_next_run_publishes_what_was_fetched(home, site):
    run_flow("ingest", home, site)
    with (
        another_process(home, read_only=False) as writer,
        pytest.raises(BusyError, match=f"PID {writer.pid}"),
    ):
        run_flow("ingest", home, site, seasons="2021", lock_wait=0.3)
    site.asked.clear()
    run_flow("ingest", home, site, seasons="2021")
    assert site.take_match_requests() == []
    assert value(home, "select sum(complete) from coverage") == 20


@pytest.mark.parametrize("damage", ["none", "deleted", "garbage", "no memo"])
def test_a_rebuild_gives_equal_contents(modelled_copy, damage):
    home, before = modelled_copy, contents(modelled_copy)
    if damage == "deleted":
        home.database.unlink()
        (home.archive / "catalogue").unlink()
    elif damage == "garbage":
        home.database.write_bytes(b"not a database" * 1000)
    elif damage == "no memo":
        next(home.models.glob("[0-9]*")).joinpath("memo.parquet").write_bytes(b"torn")
    cli("rebuild", home=home)
    assert contents(home) == before


@pytest.mark.parametrize("folder", ["matches", "leagues"])
def test_a_damaged_archive_file_is_named_costs_no_rows_and_is_fetched_again(home, site, folder):
    run_flow("ingest", home, site)
    before = contents(home, "shots", "matches", "appearances")
    file = next(home.archive.glob(f"{folder}/*/*.gz"))
    file.write_bytes(file.read_bytes()[:-30])
    rebuilt = cli("rebuild", home=home, status=1)
    assert file.name in rebuilt.stderr
    assert contents(home, *before) == before
    site.asked.clear()
    run_flow("ingest", home, site)
    assert len(site.asked) == 2  # robots.txt, and that one
    assert contents(home, *before) == before


def test_losing_the_whole_archive_does_not_empty_the_warehouse(home, site):
    run_flow("ingest", home, site)
    before = contents(home)
    shutil.rmtree(home.archive)
    cli("rebuild", home=home)
    assert contents(home) == before


def test_a_broken_invariant_stops_the_publish(home, site):
    run_flow("ingest", home, site)
    with duckdb.connect(home.database) as db:
        db.execute("insert into shots from shots where result != 'goal' limit 1")
    failed = cli(
        "ingest",
        "--base-url",
        site.url,
        "--rate",
        0,
        "--leagues",
        "EPL",
        "--seasons",
        2021,
        home=home,
        status=1,
    )
    assert "repeated_keys" in failed.stderr
    assert value(home, "select count(*) from coverage") == 1
    cli("rebuild", home=home)
    assert value(home, "select count(*) from coverage") == 2


@pytest.mark.parametrize(
    "place", ["etl.archive.store.write_atomically", "shutil.copyfileobj", "warehouse.home.sync"]
)
def test_a_full_disk_leaves_the_file_whole(home, site, monkeypatch, place):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    run_flow("ingest", home, site)
    before = contents(home)
    command = ("ingest", "--base-url", site.url, "--rate", 0, "--leagues", "EPL", "--seasons", 2021)
    with monkeypatch.context() as patch:
        patch.setattr(place, full)
        failed = cli(*command, home=home, status=1)
        assert "Free some disk space" in failed.stderr
    assert contents(home) == before
    assert not list(home.path.rglob("*.part"))
    cli(*command, home=home)


def test_new_definitions_remake_the_file(home, site, monkeypatch):
    run_flow("ingest", home, site)
    before = contents(home)
    with duckdb.connect(home.database) as db:
        db.execute("drop view coverage")
    monkeypatch.setattr(schema, "fingerprint", lambda: "a later version")
    run_flow("ingest", home, site)
    assert contents(home) == before
    assert value(home, "select complete from coverage") == 12


def test_quiet_nights_change_no_number_and_do_not_grow_the_file(modelled_copy, big_site):
    before, sizes = contents(modelled_copy), []
    for _ in range(5):
        run_flow("nightly", modelled_copy, big_site, seasons="2019-2021")
        sizes.append(modelled_copy.database.stat().st_size)
    assert contents(modelled_copy) == before
    assert sizes[-1] <= max(sizes[:3])


def test_work_done_in_pieces_gives_the_same_warehouse(home, site, monkeypatch):
    run_flow("ingest", home, site)
    whole = contents(home, "shots", "matches", "appearances")
    monkeypatch.setattr("warehouse.build.load._COMMIT_MATCHES", 5)
    monkeypatch.setattr("etl.archive.catalogue._MATCHES_A_LINE", 5)
    (home.archive / "catalogue").unlink()
    cli("rebuild", home=home)
    assert contents(home, "shots", "matches", "appearances") == whole

    monkeypatch.delattr(Archive, "_describe")  # so that only the catalogue can answer
    assert len(Archive(home.archive).files) == len([*home.archive.glob("*/*/*.gz")]) > 10
