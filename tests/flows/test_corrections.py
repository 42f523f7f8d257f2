"""Imports that land in the right league, conflict with what is held, and are withdrawn."""

import json
import tarfile
from datetime import date

import pytest

from etl.archive import envelope
from etl.archive.file_names import json_file_name
from etl.archive.stamp import Stamp
from etl.files import write_atomically
from etl.simulation.league import SimulatedLeague
from tests.helpers import ROOT, cli, contents, load, rows, shell_words, shots_of, value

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


def test_a_home_with_misplaced_matches_is_put_right_with_a_note(home, monkeypatch):
    """The files are as 0.1.0 wrote them for `import --league EPL`."""
    home.create()
    (home.path / "home.json").write_text('{"format": 1}')
    payloads = {None: LEAGUE.listing(2020, date(2022, 1, 1))}
    payloads |= {int(f["id"]): LEAGUE.match(f) for f in LEAGUE.fixtures(2020)}
    for match_id, payload in payloads.items():
        stamp, content = Stamp("EPL", 2020, match_id), german(payload).encode()
        write_atomically(
            home.archive / json_file_name(stamp, content), envelope.wrap(stamp, content)
        )
    with monkeypatch.context() as patch:
        patch.setattr("etl.archive.versions.league_of", lambda clubs: None)
        cli("rebuild", home=home)
    assert rows(home, LEAGUES) == [("EPL", 2020, 12)]
    (home.archive / "catalogue").unlink()
    assert "12 matches were held under the wrong league" in cli("rebuild", home=home).stderr
    assert rows(home, LEAGUES) == [("Bundesliga", 2020, 12)]
    cli("imports", "--remove", "EPL_2020", home=home)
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
        "Revised 12 matches" in cli(*shell_words(printed.partition("undo it: shotbase")[2])).stderr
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
