"""The file that analysts share with the runs."""

import subprocess
import sys
from contextlib import contextmanager
from itertools import cycle

import duckdb
import pytest

from etl.archive.store import Archive
from flows.runs import receipt
from tests.helpers import IS_WINDOWS, cli, contents, only_on_posix, rows, run_pipeline, value
from warehouse.connection import open_error
from warehouse.database import definitions, live_file
from warehouse.errors import BusyError

ANALYSTS_WORK = """
    create table notes (id integer primary key, note text); insert into notes values (1, 'mine');
    create view my_goals as from shots where result = 'goal';
    create schema scouting; create table scouting.targets as from players limit 2;
    create macro twice(x, factor := 2) as factor * x;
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


@pytest.mark.usefixtures("ingested")
def test_an_analysts_work_survives_runs_and_rebuilds(home, site):
    with duckdb.connect(home.database) as db:
        db.execute(ANALYSTS_WORK)
    run_pipeline("ingest", home, site, seasons="2021")
    cli("rebuild", home=home)
    assert rows(home, STILL_THERE) == [("mine", True, 4, 2)]


@pytest.mark.parametrize("with_reader", [False, True])
@pytest.mark.usefixtures("ingested")
def test_work_left_in_a_log_by_a_crashed_connection_survives(home, site, with_reader):
    with another_process(home, read_only=False, sql=ANALYSTS_WORK):
        pass
    assert list(home.path.glob("*.wal"))
    with another_process(home, read_only=True) as reader:
        if not with_reader:
            reader.kill()
            reader.wait()
        run_pipeline("ingest", home, site, seasons="2021")
    assert not list(home.path.glob("*.wal"))
    assert rows(home, STILL_THERE) == [("mine", True, 4, 2)]


@pytest.mark.usefixtures("ingested")
def test_a_writer_is_named_and_the_next_run_publishes_what_was_fetched(home, site):
    with (
        another_process(home, read_only=False) as writer,
        pytest.raises(BusyError, match="open for writing" if IS_WINDOWS else f"PID {writer.pid}"),
    ):
        run_pipeline("ingest", home, site, seasons="2021", lock_wait=0.3)
    site.asked.clear()
    run_pipeline("ingest", home, site, seasons="2021")
    assert site.take_match_requests() == []
    assert value(home, "select sum(complete) from coverage") == 20


@pytest.mark.parametrize("damage", ["deleted", "garbage"])
@pytest.mark.usefixtures("ingested")
def test_a_rebuild_gives_equal_contents(home, damage):
    before = contents(home)
    if damage == "deleted":
        home.database.unlink()
        (home.archive / "catalogue").unlink()
    else:
        home.database.write_bytes(b"not a database" * 1000)
    cli("rebuild", home=home)
    assert contents(home) == before


@pytest.mark.usefixtures("ingested")
def test_a_broken_invariant_stops_the_publish(home, site, monkeypatch):
    with monkeypatch.context() as patch:
        step = definitions.step
        patch.setattr(definitions, "step", lambda name: step(name) * (1 + (name == "load_shots")))
        assert "check" in cli("ingest", *site.options(), home=home, status=1).stderr
    assert value(home, "select count(*) from coverage") == 1


EDITS = {
    "alter table matches add column note text default 'mine'": "select min(note) from matches_yours",
    "alter table shots add column note text default 'mine'": "select min(note) from shots_yours",
    "alter table shots drop column assister": None,
    "alter table matches rename column home_team to mine": "select 'mine' from matches_yours where mine > '' limit 1",
    "drop table shots": None,
    "drop schema internal cascade": None,
    "alter table matches rename to mine": "select 'mine' from mine limit 1",
    "drop table coverage; create table Coverage as select 'mine'": "from coverage_yours",
    "drop table coverage; create view coverage as select 'mine'; create table coverage_yours (a int)": "from coverage_yours2",
    "create or replace macro fold_name(x, word := 'mine') as word": "select fold_name_yours(1)",
    "insert into shots from shots limit 1; delete from matches": None,
    "create index mine on shots (player)": None,
    "alter table teams add primary key (team_id); create table fans (id bigint references teams (team_id))": None,
}  # fmt: skip


@pytest.mark.parametrize(("command", "edit"), [*zip(cycle(["rebuild", "ingest"]), EDITS)])
@pytest.mark.usefixtures("ingested")
def test_our_tables_are_remade_whatever_was_done_to_them(home, site, edit, command):
    before = contents(home)
    with duckdb.connect(home.database) as db:
        db.execute(ANALYSTS_WORK + edit)
    said = cli(command, *site.options("2020") * (command == "ingest"), home=home).stderr
    assert contents(home) == before
    assert value(home, "select complete from coverage") == 12
    assert rows(home, STILL_THERE) == [("mine", True, 4, 2)]
    if query := EDITS[edit]:
        assert value(home, query) == "mine"
        assert ("_yours" in said) == ("_yours" in query)
    assert ("CREATE INDEX mine" in said) == ("index" in edit)
    assert ("fans could not be carried over" in said) == ("fans" in edit)


def spoil_the_shots(home, analysts_work):
    with duckdb.connect(home.database) as db:
        db.execute(analysts_work)
        (block,) = db.execute("select max(block_id) from pragma_storage_info('shots')").fetchone()
    with home.database.open("r+b") as file:
        file.seek(3 * 4096 + block * 262_144 + 1000)
        file.write(b"junk" * 50_000)


def test_a_file_with_junk_in_the_middle_is_set_aside_and_the_analysts_work_is_saved(modelled_copy):
    home, before = modelled_copy, contents(modelled_copy)
    spoil_the_shots(home, ANALYSTS_WORK)
    assert "was damaged" in cli("rebuild", home=home).stderr
    assert contents(home) == before
    assert len(list(home.path.glob("damaged-*.duckdb"))) == 1
    assert rows(home, STILL_THERE) == [("mine", True, 4, 2)]


def test_rows_are_saved_even_where_the_definitions_cannot_be_copied(modelled_copy):
    spoil_the_shots(modelled_copy, ANALYSTS_WORK + "create table odd (a int default twice(4))")
    assert "macro main.twice could not be carried over" in cli("rebuild", home=modelled_copy).stderr
    assert value(modelled_copy, "select note from notes") == "mine"


@pytest.mark.usefixtures("ingested")
def test_a_healthy_file_that_cannot_be_opened_is_not_called_damaged(home, site):
    with duckdb.connect(home.database):
        said = cli("rebuild", "--lock-wait", 0, home=home, status=1).stderr
    assert "open for writing" in said
    for cause in ("Permission denied", "Trying to read a database file with version number 99"):
        assert "damaged" not in str(open_error(home.database, duckdb.IOException(cause)))
    assert not list(home.path.glob("damaged*"))


@pytest.mark.slow
@pytest.mark.parametrize("swaps_done", [0, 1, 2])
@pytest.mark.usefixtures("ingested")
def test_a_kill_at_any_swap_keeps_a_table_that_was_only_in_the_log(home, site, swaps_done):
    with another_process(home, read_only=False, sql=ANALYSTS_WORK):
        pass
    code = f"""if 1:
        import os
        from flows.cli.main import main
        swaps, replace = [], os.replace
        def swap_or_die(draft, target):
            is_swap = target.suffix == ".duckdb"
            if is_swap and len(swaps) == {swaps_done}: os._exit(9)
            replace(draft, target)
            swaps.extend([target] * is_swap)
            if len(swaps) == 2: os._exit(9)
        os.replace = swap_or_die
        main()
    """
    assert (
        subprocess.run([sys.executable, "-c", code, "rebuild", "--home", home.path]).returncode == 9
    )
    assert rows(home, STILL_THERE) == [("mine", True, 4, 2)]
    cli("rebuild", home=home)
    assert rows(home, STILL_THERE) == [("mine", True, 4, 2)]


@pytest.mark.usefixtures("ingested")
@only_on_posix("Wine makes no symbolic links")
def test_a_linked_file_stays_a_link(home, site, tmp_path):
    home.database.symlink_to(home.database.rename(tmp_path / "elsewhere.duckdb"))
    run_pipeline("ingest", home, site, seasons="2021")
    assert home.database.is_symlink()
    assert value(home, "select count(*) from coverage") == 2


@pytest.mark.usefixtures("ingested")
def test_new_code_remakes_the_tables(home, site, monkeypatch):
    loaded = "select arg_max(matches_loaded, run_id) from runs"
    run_pipeline("ingest", home, site)
    assert value(home, loaded) == 0
    monkeypatch.setattr(receipt, "code_hash", lambda: "a later version")
    run_pipeline("ingest", home, site)
    assert value(home, loaded) == 12


@pytest.mark.usefixtures("ingested")
def test_the_catalogue_spares_reading_the_archive(home, monkeypatch):
    read = Archive(home.archive).files
    (home.archive / "catalogue").unlink()
    Archive(home.archive).save()
    monkeypatch.delattr(Archive, "_read_versions")
    assert Archive(home.archive).files == read and len(read) == 13


def test_results_do_not_depend_on_the_number_of_threads(modelled_copy, monkeypatch):
    before = contents(modelled_copy)
    monkeypatch.setitem(live_file._WRITER_CONFIG, "threads", 7)
    cli("rebuild", home=modelled_copy)
    assert contents(modelled_copy) == before


@pytest.mark.usefixtures("ingested")
def test_a_very_wide_table_of_the_analysts_does_not_stop_publishing(home, site):
    columns = ", ".join(f"hash(range, {number}) as c{number}" for number in range(600))
    with duckdb.connect(home.database) as db:
        db.execute(f"create table wide as select {columns} from range(40000)")
    run_pipeline("ingest", home, site)
    assert value(home, "select count(c599) from wide") == 40_000
