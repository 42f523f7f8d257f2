"""Commands that would change nothing stop early, and any change is still seen."""

import os
from datetime import timedelta

import duckdb
import pytest

from etl.simulation.league import SimulatedLeague
from tests.helpers import cli, contents, load, shots_of, value

NOTHING = "Nothing has changed"


def test_a_model_or_a_night_with_nothing_to_do(modelled_copy, big_site, monkeypatch):
    home, today = modelled_copy, ("--today", big_site.today)
    cli("model", *today, home=home)
    file, before = home.database.stat().st_ino, contents(home)
    assert NOTHING in cli("model", *today, home=home).stderr
    assert home.database.stat().st_ino == file
    with monkeypatch.context() as patched:
        patched.setattr("flows.nightly.model", None)
        cli("run", *big_site.options("2019-2021"), home=home)
    assert contents(home) == before and value(home, "select count(*) from runs") == 4

    cli("model", "--today", big_site.today + timedelta(14), home=home)
    assert contents(home)["forecasts"] != before["forecasts"]


def touch_the_archive(home):
    os.utime(next(home.archive.glob("leagues/*/*")))


def add_a_ruling_file(home):
    home.rulings.write_text("")


def drop_a_table(home):
    with duckdb.connect(home.database) as db:
        db.execute("drop table shots")


@pytest.mark.parametrize("change", [touch_the_archive, add_a_ruling_file, drop_a_table])
@pytest.mark.usefixtures("ingested")
def test_a_repeated_import_publishes_only_after_a_change(home, save, change):
    file = save("EPL_2021.csv", shots_of(SimulatedLeague("EPL", clubs=4), 2021))
    assert "12 added" in load(home, file).stdout
    again = load(home, file)
    assert NOTHING in again.stderr and "0 added, 0 replaced, 12 unchanged" in again.stdout
    change(home)
    assert "Published" in load(home, file).stderr
    file.write_text(file.read_text().replace("LeftFoot", "RightFoot"))
    assert "--replace" in load(home, file, status=1).stderr
