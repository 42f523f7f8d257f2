"""A run with nothing to do changes nothing, and any change is still seen."""

import os
from datetime import timedelta

import duckdb
import pytest

from etl.simulation.league import SimulatedLeague
from tests.helpers import cli, contents, load, rows, run_pipeline, shots_of, value

NOTHING = "Nothing has changed"


def night(home, site, status=0):
    return cli("run", *site.options("2019-2021"), home=home, status=status).stderr


def test_a_model_or_a_night_with_nothing_to_do(modelled_copy, big_site):
    home, before = modelled_copy, contents(modelled_copy)
    assert NOTHING in cli("model", "--today", big_site.today, home=home).stderr
    assert NOTHING in night(home, big_site)
    assert contents(home) == before and value(home, "select count(*) from runs") == 3

    cli("model", "--today", big_site.today + timedelta(14), home=home)
    assert contents(home)["forecasts"] != before["forecasts"]


@pytest.mark.slow
def test_nights_that_do_every_stage_change_no_number_and_do_not_grow_the_file(
    modelled_copy, big_site
):
    home, before, sizes = modelled_copy, contents(modelled_copy), []
    for number in range(8):
        home.rulings.write_text("\n" * number)
        assert NOTHING not in night(home, big_site)
        sizes.append(home.database.stat().st_size)
    assert contents(home) == before
    assert max(sizes[4:]) <= max(sizes[:4])


def cut_short(file):
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    return whole


def test_every_quiet_night_names_a_frozen_file_that_is_cut_short(modelled_copy, big_site):
    home, before = modelled_copy, contents(modelled_copy)
    whole = cut_short(file := next(home.forecasts.glob("*.parquet")))
    for _ in range(2):
        assert file.name in cli("ingest", *big_site.options("2021"), home=home, status=1).stderr
    file.write_bytes(whole)
    night(home, big_site)
    assert contents(home) == before


def test_a_quiet_night_replaces_a_model_whose_file_is_cut_short(modelled_copy, big_site, save):
    home, before = modelled_copy, contents(modelled_copy, "shot_xg")
    cut_short(next(home.models.glob("*/shotbase.json")))
    assert "shotbase.json is damaged. A new model is fitted" in night(home, big_site)
    assert contents(home, "shot_xg") == before
    assert "xg" in cli("score", save("mine.csv", "x,y\n0.9,0.5\n"), home=home).stdout


def touch_the_archive(home):
    os.utime(next(home.archive.glob("leagues/*/*")))


def add_a_ruling_file(home):
    home.rulings.write_text("")


def drop_a_table(home):
    with duckdb.connect(home.database) as db:
        db.execute("drop table shots")


@pytest.mark.usefixtures("ingested")
def test_a_repeated_import_loads_only_after_a_change(home, save):
    file = save("EPL_2021.csv", shots_of(SimulatedLeague("EPL", clubs=4), 2021))
    assert "12 added" in load(home, file).stdout
    before = contents(home)
    again = load(home, file)
    assert NOTHING in again.stderr and "0 added, 0 replaced, 12 unchanged" in again.stdout
    for change in (touch_the_archive, add_a_ruling_file, drop_a_table):
        change(home)
        assert NOTHING not in load(home, file).stderr
    assert contents(home) == before
    file.write_bytes(file.read_bytes().replace(b"LeftFoot", b"RightFoot"))
    assert "--replace" in load(home, file, status=1).stderr


@pytest.mark.usefixtures("ingested")
def test_a_file_that_is_edited_during_a_run_is_read_by_the_next(home, site, monkeypatch):
    def edit(db):
        club = site.leagues["EPL"].listing(2020, site.today)["dates"][0]["h"]["title"]
        home.rulings.write_text(
            f"league,season,kind,team,points_deducted\nEPL,2020,deduction,{club},3"
        )

    with monkeypatch.context() as patch:
        patch.setattr("flows.runs.checking.run_checks", edit)
        run_pipeline("ingest", home, site)
    run_pipeline("ingest", home, site)
    assert rows(home, "select points_deducted from rulings") == [(3,)]
