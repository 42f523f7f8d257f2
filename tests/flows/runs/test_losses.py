"""Files of the home that have gone missing or been damaged."""

import os
import re
import shutil
import subprocess
import sys
from datetime import date, datetime, timedelta

import pytest

from etl.archive import catalogue
from etl.archive.store import Archive
from etl.errors import BadPayloadError
from flows.runs import receipt
from tests.helpers import (
    ROOT,
    cli,
    contents,
    load,
    only_on_posix,
    rows,
    run_pipeline,
    shots_of,
    value,
)
from warehouse.errors import UnusableModelError, WarehouseError
from warehouse.home import HomeFolder
from warehouse.progress import silent
from warehouse.xg import probe, selection
from warehouse.xg.store import ModelStore, Selection

DATA = ("shots", "matches", "appearances")
RESULTS = ("shot_xg", "expected_scorelines", "forecasts", "forecast_probabilities")
MODEL = "select model_id from freshness"


def zero(file):
    stat = file.stat()
    file.write_bytes(bytes(stat.st_size))
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))


@pytest.mark.parametrize(
    ("folder", "cure"),
    [("matches", "restore"), ("matches", "fetch"), ("matches", "rebuild"), ("leagues", "fetch"), ("leagues", "rebuild")],
)  # fmt: skip
@pytest.mark.usefixtures("ingested")
def test_a_missing_archive_file_stops_publishing_until_it_is_cured(
    home, site, tmp_path, folder, cure
):
    before, file = contents(home, *DATA), next(home.archive.glob(f"{folder}/*/*.gz"))
    moved = file.rename(tmp_path / "moved")
    for _ in range(2):
        assert file.name in cli("ingest", *site.options("2021"), home=home, status=1).stderr
        assert contents(home, *DATA) == before
    if cure == "restore":
        moved.rename(file)
    elif cure == "rebuild":
        assert file.name in cli("rebuild", home=home).stderr
    cli("ingest", *site.options("2020" if cure == "fetch" else "2021"), home=home)
    lacks_one = cure == "rebuild" and folder == "matches"
    assert value(home, "select sum(complete) from coverage") == 20 - lacks_one
    assert len(list(home.path.glob("before-rebuild-*.duckdb"))) == (cure == "rebuild")


def cut_short(file):
    file.write_bytes(file.read_bytes()[:-30])


@pytest.mark.parametrize(
    ("folder", "damage"), [("matches", zero), ("leagues", zero), ("matches", cut_short)]
)
@pytest.mark.usefixtures("ingested")
def test_a_damaged_archive_file_is_named_and_fetched_again(home, site, folder, damage):
    before, file = contents(home, *DATA), sorted(home.archive.glob(f"{folder}/*/*.gz"))[-1]
    damage(file)
    said = cli("rebuild", home=home, status=1).stderr
    assert file.name in said and "is damaged" in said and "check" not in said
    site.asked.clear()
    run_pipeline("ingest", home, site)
    assert len(site.asked) == 2  # robots.txt, and that one
    assert contents(home, *DATA) == before


@pytest.mark.usefixtures("ingested")
def test_a_stricter_rule_is_noticed_and_moves_no_file(home, monkeypatch):
    def refuse(*_):
        raise BadPayloadError("a new rule")

    files = set(Archive(home.archive).files)
    with monkeypatch.context() as patch:
        patch.setattr("etl.archive.versions.tally", refuse)
        patch.setattr(receipt, "code_hash", lambda: "a later version")
        patch.setattr(catalogue, "_first_line", lambda: b"other code\n")
        assert "a new rule" in cli("model", home=home, status=1).stderr
    assert set(Archive(home.archive).files) == files


@pytest.mark.parametrize("is_upgrade", [False, True])
def test_ingest_scores_new_shots_and_keeps_every_result(
    modelled_copy, big_site, monkeypatch, is_upgrade
):
    home, model = modelled_copy, value(modelled_copy, MODEL)
    frozen = rows(home, "from forecasts where not is_backtest order by all")
    if is_upgrade:
        monkeypatch.setattr(receipt, "code_hash", lambda: "a later version")
    monkeypatch.setattr(big_site, "today", date(2022, 3, 20))
    run_pipeline("ingest", home, big_site, seasons="2021")
    assert value(home, "select arg_max(matches_fetched, run_id) from runs") > 0
    assert value(home, "select count(*) - count(xg) from shot_details") == 0
    assert value(home, MODEL) == model
    assert rows(home, "from forecasts where not is_backtest order by all") == frozen


def test_a_model_notices_that_its_features_have_changed(modelled, monkeypatch):
    ModelStore(modelled).verify(model := value(modelled, MODEL))
    features = probe._features()
    changed = features.assign(angle_rad=features.angle_rad * 1.1)
    monkeypatch.setattr(probe, "_features", lambda: changed)
    with pytest.raises(UnusableModelError, match="the features, or its files, have changed"):
        ModelStore(modelled).verify(model)


def test_stray_files_and_damaged_notes_do_not_block_publishing(modelled_copy):
    home, before = modelled_copy, contents(modelled_copy, *RESULTS)
    folder, frozen = home.models / value(home, MODEL), next(home.forecasts.glob("*.parquet"))
    (shutil.copytree(folder, home.models / "2019-00000000") / "card.json").write_text("{")
    shutil.copy(frozen, frozen.with_stem(frozen.stem + " (copy)"))
    shutil.copytree(folder, f"{folder} (copy)")
    (home.models / "current.json").write_text("[]")
    assert "Fitted" not in cli("rebuild", home=home).stderr
    assert contents(home, *RESULTS) == before
    assert value(home, "select count(*) from models") == 1


@pytest.mark.parametrize("file", ["card.json", "blend.json"])
def test_a_model_with_a_damaged_file_is_fitted_again(modelled_copy, monkeypatch, file):
    monkeypatch.setattr(selection, "fit_model", lambda *_: "a new fit")
    next(modelled_copy.models.rglob(file)).write_text("[]")
    assert selection.model_in_use_or_refit(None, ModelStore(modelled_copy), silent) == "a new fit"


def test_taking_the_pin_off_a_model_that_saw_withdrawn_data_fits_again(modelled_copy, monkeypatch):
    monkeypatch.setattr(selection, "fit_model", lambda *_: "a new fit")
    store = ModelStore(modelled_copy, withdrawn=[(datetime.min, datetime.max)])
    store.select(pinned := Selection(store.selection().model_id, is_pinned=True))
    assert selection.choose_model(None, store, silent, use=None) == pinned
    assert selection.choose_model(None, store, silent, use="auto") == "a new fit"


def test_a_model_whose_probe_has_another_length_is_unusable(modelled, monkeypatch):
    monkeypatch.setattr(probe, "fingerprint", lambda models: [0.1])
    with pytest.raises(UnusableModelError):
        ModelStore(modelled).verify(value(modelled, MODEL))


def test_a_damaged_frozen_forecast_is_named_and_the_advice_works(modelled_copy, big_site):
    model = ("model", "--today", big_site.today)
    (file,) = modelled_copy.forecasts.glob("*.parquet")
    file.write_bytes(b"torn")
    assert "delete it" in cli(*model, home=modelled_copy, status=1).stderr
    assert value(modelled_copy, "select count(*) from forecasts") > 0
    file.unlink()
    cli(*model, home=modelled_copy)


def test_deleted_models_and_forecasts_are_named_and_the_last_copy_is_kept(modelled_copy, big_site):
    home, ingest = modelled_copy, ("ingest", *big_site.options("2021"))
    shutil.rmtree(home.forecasts)
    shutil.rmtree(home.models)
    said = cli(*ingest, home=home, status=1).stderr
    assert f"frozen on {big_site.today} are left out" in said and "`shotbase model" in said
    assert len(list(home.path.glob("before-rebuild-*.duckdb"))) == 1
    cli(*ingest, home=home)


@pytest.mark.usefixtures("ingested")
def test_a_lost_correction_is_never_undone_in_silence(home, site, save):
    shots = shots_of(site.leagues["EPL"], 2020)
    load(home, save("EPL.csv", shots.assign(minute=shots["minute"].mask(shots.index == 0, "77"))), "--replace")  # fmt: skip
    assert value(home, "select count(*) from match_changes where change = 'revised'") == 1
    (file := next(home.archive.glob("imported/*/*"))).unlink()
    assert file.name in cli("ingest", *site.options("2020"), home=home, status=1).stderr
    home.database.unlink()
    assert "Import 1 lacks these archive files" in cli("rebuild", home=home).stderr
    assert "lacks" not in cli("imports", "--remove", 1, home=home).stderr


def test_a_halted_run_changes_no_selection_and_freezes_nothing(
    modelled_copy, big_site, monkeypatch
):
    def state():
        return (home.models / "current.json").read_text("utf-8"), list(home.forecasts.rglob("*"))

    def halt(db, **_):
        raise WarehouseError("a check failed")

    home = modelled_copy
    before = state()
    monkeypatch.setattr("flows.runs.checking.run_checks", halt)
    monkeypatch.setattr(big_site, "today", date(2022, 3, 20))
    with pytest.raises(WarehouseError, match="a check failed"):
        run_pipeline("nightly", home, big_site, seasons="2021", refit=True)
    assert state() == before


def test_forecasts_for_a_later_day_never_block_the_real_ones(modelled_copy, big_site, monkeypatch):
    class Today(date):
        @classmethod
        def today(cls):
            return big_site.today + timedelta(7)

    home, days = (
        modelled_copy,
        "select distinct made_on from forecasts where not is_backtest order by 1",
    )
    with monkeypatch.context() as patch:
        patch.setattr("flows.runs.modelling.date", Today)
        assert "has not come yet" in cli("model", "--today", date(2022, 3, 12), home=home).stderr
    assert rows(home, days) == [(big_site.today,)]
    for day in (25, 18):
        cli("model", "--today", date(2022, 3, day), home=home)
    assert rows(home, days) == [(big_site.today,), (date(2022, 3, 18),), (date(2022, 3, 25),)]


@pytest.mark.parametrize(
    "kept",
    [
        pytest.param("as the docs say", marks=only_on_posix("the script is for a POSIX shell")),
        ("archive", "forecasts"),
    ],
)
def test_restoring_a_backup(modelled, home, tmp_path, kept):
    if kept == "as the docs say":
        docs = (ROOT / "docs/operations.md").read_text("utf-8")
        script = re.search(r"(?s)## Upgrading.*?```sh\n(.*?)```", docs)[1]
        places = {"SHOTBASE_HOME": str(modelled.path), "NEW": str(home.path)}
        path = {"PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
        subprocess.run(
            ["sh", "-ec", script], cwd=tmp_path, env=os.environ | places | path, check=True
        )
        assert contents(HomeFolder(home.path)) == contents(modelled)
    else:
        for name in kept:
            shutil.copytree(modelled.path / name, home.path / name)
        cli("rebuild", home=home)
        assert contents(home, "shots", "forecasts") == contents(modelled, "shots", "forecasts")
