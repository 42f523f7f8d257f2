"""Imports that land in the right league, conflict with what is held, and are withdrawn."""

import json
import random
import shlex
import tarfile
from datetime import date

import pandas as pd
import pytest

from etl.archive import envelope
from etl.archive.envelope import Stamp
from etl.archive.rows import Rows
from etl.archive.store import Archive
from etl.errors import EtlError
from etl.files import write_atomically
from etl.importers.intake import ImportOptions, Intake
from etl.importers.undoing import undo
from etl.simulation.league import SimulatedLeague
from tests.helpers import ROOT, cli, contents, load, rows, shots_of, value
from warehouse.home import HomeFolder
from warehouse.progress import silent

LEAGUE = SimulatedLeague("EPL", clubs=4)
SHOTS = shots_of(LEAGUE, 2020)
CLUBS = sorted(set(SHOTS["h_team"]))
MIRRORED = SHOTS.assign(Y=1 - SHOTS["Y"].astype(float))
GERMAN = dict(zip(CLUBS, ["Bayern Munich", "Augsburg"], strict=False))
"""The other two clubs are unknown, and are placed by meeting these."""
LEAGUES = "select league, season, complete from coverage"


def german(content):
    text = json.dumps(content)
    for old, new in GERMAN.items():
        text = text.replace(old, new)
    return text


def test_one_file_may_hold_several_leagues_and_a_wrong_option_is_refused(home, save):
    italian = shots_of(LEAGUE, 2021).replace(
        {club: f"{club} Calcio" for club in CLUBS} | {CLUBS[0]: "Lazio"}
    )
    file = save("EPL.csv", pd.concat([SHOTS.replace(GERMAN), italian]))
    said = load(home, file, "--league", "EPL", status=1).stderr
    assert "--league says EPL" in said and "is in Bundesliga" in said
    load(home, file)
    assert rows(home, LEAGUES) == [("Bundesliga", 2020, 12), ("Serie_A", 2021, 12)]


@pytest.mark.usefixtures("ingested")
def test_a_list_cannot_displace_another_leagues_or_seasons(home, site, save):
    file = save("list.json", LEAGUE.listing(2020, date(2022, 1, 1)))
    assert (
        "fixture list that is held" in load(home, file, "--league", "Bundesliga", status=1).stderr
    )
    assert "is dated 2020" in load(home, file, "--season", 2021, status=1).stderr
    load(home, file)
    assert rows(home, LEAGUES) == [("EPL", 2020, 12)]


def test_a_wrong_league_for_unknown_clubs_is_corrected_by_importing_again(home, save):
    for league in ("RFPL", "EPL", "RFPL", "EPL"):
        result = load(home, save("shots.csv", SHOTS), "--league", league)
        assert rows(home, LEAGUES) == [(league, 2020, 12)]
    assert "12 replaced" in result.stdout


def test_a_home_with_misplaced_matches_is_put_right_with_a_note(home, monkeypatch):
    """The files are as 0.1.0 wrote them for `import --league EPL`."""
    home.create()
    payloads = {None: LEAGUE.listing(2020, date(2022, 1, 1))}
    payloads |= {int(f["id"]): LEAGUE.match(f) for f in LEAGUE.fixtures(2020)}
    for match_id, payload in payloads.items():
        stamp, content = Stamp("EPL", 2020, match_id), german(payload).encode()
        write_atomically(
            home.archive / envelope.file_name(stamp, content), envelope.seal(stamp, content)
        )
    with monkeypatch.context() as patch:
        patch.setattr("etl.archive.versions.league_of", lambda clubs: None)
        cli("rebuild", home=home)
    assert rows(home, LEAGUES) == [("EPL", 2020, 12)]
    (home.archive / "catalogue").unlink()
    assert "12 matches were held under the wrong league" in cli("rebuild", home=home).stderr
    assert rows(home, LEAGUES) == [("Bundesliga", 2020, 12)]
    cli("imports", "--remove", "Bundesliga_2020", home=home)
    assert rows(home, LEAGUES) == []


def test_a_conflict_goes_to_the_user_and_can_be_undone(home, save):
    load(home, save("EPL.csv", SHOTS))
    before = contents(home)
    said = load(home, mirrored := save("mirrored.csv", MIRRORED), status=1).stderr
    assert "has Y 0." in said and "--replace" in said
    assert contents(home) == before
    printed = load(home, mirrored, "--replace").stdout
    assert "12 replaced" in printed
    assert value(home, "select sum(y) from shots") == pytest.approx(MIRRORED["Y"].sum())
    listed = json.loads(cli("imports", "--format", "json", home=home).stdout)
    assert [(i["id"], i["matches"], i["files"][-7:]) for i in listed] == [
        ("1", 12, "EPL.csv"),
        ("2", 12, "red.csv"),
    ]
    assert (
        "Revised 12 matches" in cli(*shlex.split(printed.partition("undo it: shotbase")[2])).stderr
    )
    assert contents(home) == before
    cli("rebuild", home=home)
    assert contents(home) == before
    assert len(list(home.archive.glob("withdrawn/2/imported/*/*.parquet"))) == 1
    assert "no import '2'" in cli("imports", "--remove", 2, home=home, status=1).stderr
    cli("imports", "--remove", 1, home=home)
    home.database.unlink()
    cli("rebuild", home=home)
    changes = "select change, count(*) from match_changes group by run_id, change order by run_id"
    assert rows(home, changes) == [("added", 12), ("revised", 12), ("revised", 12), ("removed", 12)]


@pytest.mark.parametrize("option", [(), ("--replace",)])
def test_two_files_of_one_import_that_disagree_are_both_refused(home, save, option):
    save("EPL_a.csv", SHOTS)
    assert "2 refused" in load(home, save("EPL_b.csv", MIRRORED).parent, *option, status=1).stdout
    assert not list(home.archive.rglob("*.parquet"))


def test_a_list_with_another_score_is_a_conflict(home, save):
    listing = LEAGUE.listing(2020, date(2022, 1, 1))
    load(home, save("EPL.json", listing))
    listing["dates"][0]["goals"] = {"h": "9", "a": "9"}
    file = save("new.json", listing)
    assert "has the score 9-9" in load(home, file, status=1).stderr
    load(home, file, "--replace")
    assert value(home, "select max(home_goals) from matches") == 9


@pytest.mark.parametrize("is_rounded_first", [False, True])
def test_rounding_and_spelling_are_no_conflict_and_the_exact_values_stay(
    tmp_path, home, save, is_rounded_first
):
    rounded = SHOTS.astype(dict.fromkeys(("X", "Y", "xG"), float)).round(2)
    files = [
        save("EPL.csv", SHOTS),
        save("EPL_2.csv", rounded.assign(player=SHOTS["player"].str.upper())),
    ]
    for file in files[:: -1 if is_rounded_first else 1]:
        load(home, file)
    load(clean := HomeFolder(tmp_path / "clean"), files[0])
    assert contents(home) == contents(clean)


def test_a_model_forgets_a_withdrawn_import(modelled_copy, save):
    home, results = modelled_copy, ("shots", "shot_xg", "forecasts", "model_metrics")
    before = contents(home, *results)
    imported = cli(
        "import",
        save("EPL.csv", shots_of(SimulatedLeague("EPL"), 2018)),
        "--today",
        "2021-07-01",
        home=home,
    )
    assert "Fitted" in imported.stderr
    cli("imports", "--remove", 1, home=home)
    assert contents(home, *results) == before


def test_an_import_of_the_first_release_is_withdrawn_by_league_and_season(home):
    with tarfile.open(ROOT / "tests/homes/format_1.tar.xz") as packed:
        packed.extractall(home.path, filter="data")
    origins = "select origin, count(*) from match_versions group by all order by all"
    imported, fetched = rows(home, origins)
    (listed,) = json.loads(cli("imports", "--format", "json", home=home).stdout)
    assert listed["matches"] == imported[1]
    cli("imports", "--remove", listed["id"], home=home)
    assert rows(home, origins) == [fetched]


def held(folder):
    source = Rows(Archive(folder), ())
    matches = source.matches().to_pylist()
    batches = source.batches(m["match_id"] for m in matches if m["archive_file"])
    shots = [shot for batch, _ in batches for shot in batch.to_pylist()]
    return matches, sorted(shots, key=lambda shot: shot["shot_id"])


def take(folder, file, options):
    archive = Archive(folder)
    summary = Intake(archive, options, {}).take([file], silent)
    archive.save()
    return summary.import_id


@pytest.mark.parametrize("seed", range(25))
def test_any_run_of_imports_and_withdrawals_ends_as_a_clean_import_of_the_rest(
    tmp_path, save, seed
):
    chance, remaining = random.Random(seed), {}
    match_ids = sorted(set(SHOTS["match_id"]))[:4]
    renumbered = SHOTS.assign(id=SHOTS["id"].astype(int) + 500)
    for step in range(12):
        if remaining and chance.random() < 0.35:
            try:
                undo(Archive(tmp_path / "used"), str(import_id := chance.choice([*remaining])))
                del remaining[import_id]
            except EtlError as error:
                assert "would differ" in str(error)
            continue
        shots = chance.choice([SHOTS, SHOTS, MIRRORED, renumbered])
        shots = shots[
            shots["match_id"].isin(chance.sample(match_ids, 2))
            & shots["h_a"].isin([*chance.choice(["h", "a", "ha", "ha"])])
        ]
        how = (
            save(f"{step}.csv", shots),
            ImportOptions(chance.choice(["EPL", "RFPL"]), None, chance.random() < 0.3),
        )
        if import_id := take(tmp_path / "used", *how):
            remaining.setdefault(import_id, how)
    assert all(take(tmp_path / "clean", *how) for how in remaining.values())
    assert held(tmp_path / "used") == held(tmp_path / "clean")
