"""We delete or overwrite only what we wrote."""

import errno
import os
import shutil
import tarfile
from pathlib import Path

import duckdb
import pytest

from tests.helpers import ROOT, cli, only_on_posix, run_pipeline, value
from warehouse.database import ownership
from warehouse.home import HomeFolder


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write(file, text="mine"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


@pytest.mark.parametrize("theirs", ["shots.parquet/part-0", "players.csv", "teams.csv"])
def test_an_export_replaces_only_an_earlier_export(modelled, tmp_path, theirs):
    form = "csv" if "csv" in theirs else "parquet"
    if theirs == "teams.csv":
        for _ in range(2):
            cli("export", tmp_path, "--format", form, home=modelled)
    write(tmp_path / theirs)
    before = snapshot(tmp_path)
    refused = cli("export", tmp_path, "--format", form, home=modelled, status=1)
    assert theirs.partition("/")[0] in refused.stderr
    assert snapshot(tmp_path) == before


def test_an_export_over_an_open_file_leaves_the_earlier_export_whole(
    modelled, tmp_path, monkeypatch
):
    folder, replace = tmp_path / "export", os.replace
    cli("export", folder, home=modelled)
    before = {file.name: file.stat().st_ino for file in folder.glob("*.parquet")}

    def replace_as_on_windows(source, target):
        if "players.parquet" in (Path(source).name, Path(target).name):
            raise PermissionError(errno.EACCES, "Access denied")
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace_as_on_windows)
        refused = cli("export", folder, home=modelled, status=1)
    assert {file.name: file.stat().st_ino for file in folder.glob("*.parquet")} == before
    assert "players.parquet cannot be replaced" in refused.stderr
    cli("export", folder, home=modelled)
    assert [file.name for file in folder.glob(".*")] == [".shotbase-export.json"]


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_an_export_of_the_first_release_is_replaced(modelled, tmp_path, form):
    with tarfile.open(ROOT / "tests/homes/format_1.tar.xz") as packed:
        packed.extractall(tmp_path / "old", filter="data")
    with duckdb.connect(tmp_path / "old/shotbase.duckdb") as db:
        for found in ownership.list_objects(db):
            if found.columns and found.schema_name == "main" and found.comment:
                db.execute(f"copy (from {found.name}) to '{tmp_path}/{found.name}.{form}'")
    cli("export", tmp_path, "--format", form, home=modelled)
    exported = duckdb.sql(f"select count(*) from '{tmp_path}/shots.{form}'").fetchall()[0][0]
    assert exported == value(modelled, "select count(*) from shots")


@pytest.mark.parametrize(
    "command", ["ingest", "run", "schedule", "import", "evaluate", "rebuild", "demo"]
)
def test_a_folder_of_other_files_is_not_adopted(home, site, command):
    for name in ("report/thesis.txt", "prefect/prefect.db", "journal.json", "archive/letters.part"):
        write(home.path / name)
    before = snapshot(home.path)
    more = {"import": [home.journal]} | dict.fromkeys(("ingest", "run", "schedule"), site.options())
    assert "home" in cli(command, *more.get(command, ()), home=home, status=1).stderr
    assert snapshot(home.path) == before


def test_a_folder_with_only_the_demo_can_become_a_home(home, site):
    write(home.path / "demo/home.json")
    run_pipeline("ingest", home, site)
    assert HomeFolder(home.path).exists


@pytest.mark.slow
def test_other_files_inside_a_home_are_left_alone(modelled_copy, big_site):
    names = [
        "notes.part",
        "archive/matches/EPL_2020/notes.part",
        "archive/matches/EPL_2020/1_x.json.gz",
    ]
    names += ["report/thesis.txt", "runs/2020.json", "models/notes.txt", "forecasts/1.parquet"]
    files = [write(modelled_copy.path / name) for name in names]
    run_pipeline("nightly", modelled_copy, big_site)
    cli("evaluate", home=modelled_copy)
    assert [file.read_text("utf-8") for file in files] == ["mine"] * len(files)


@only_on_posix("only POSIX allows a question mark in a name")
def test_odd_characters_in_the_homes_path(modelled, tmp_path):
    for name, status in (("a%20b", 0), ("what?", 1)):
        home = HomeFolder(shutil.copytree(modelled.path, tmp_path / name))
        assert ("question mark" in cli("rebuild", home=home, status=status).stderr) == status


def test_a_query_cannot_read_the_folder_that_duckdb_spills_to(modelled, tmp_path, monkeypatch):
    write(tmp_path / ".tmp/private.txt")
    monkeypatch.chdir(tmp_path)
    refused = cli("sql", "from read_text('.tmp/private.txt')", home=modelled, status=1)
    assert "mine" not in refused.stdout
