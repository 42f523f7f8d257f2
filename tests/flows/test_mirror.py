"""The mirror, as a source by itself and in front of the site."""

import gzip
import hashlib
import json
from functools import cache
from tempfile import NamedTemporaryFile

import pandas as pd
import pytest
import rdata

from etl.simulation.league import SimulatedLeague
from etl.sources import mirror
from tests.helpers import HOLDING_PAGE, cli, contents, rows, run_flow, shots_of, value
from warehouse.home import HomeFolder


@cache
def release(league, without=None):
    """2020/21 and 2021/22, in the layout of the real files."""
    shots = pd.concat([shots_of(SimulatedLeague(league, clubs=4), s) for s in (2020, 2021)])
    shots = shots[shots["match_id"] != str(without)].reset_index(drop=True)
    is_late, texts = shots["season"] == "2021", "string[python]"
    shots = shots.assign(
        league=league, h_a=shots["h_a"].mask(is_late), home_away=shots["h_a"].where(is_late)
    )
    numbers = [
        "id",
        "minute",
        "X",
        "Y",
        "xG",
        "player_id",
        "season",
        "match_id",
        "h_goals",
        "a_goals",
    ]
    with NamedTemporaryFile() as file:
        rdata.write_rds(
            file.name, shots.astype(texts).astype(dict.fromkeys(numbers, float)), compression=None
        )
        return file.read()


@pytest.fixture
def take(home, site):
    site.today = site.today.replace(month=7)
    site.files = {"/mirror/epl_shot_data.rds": release("EPL")}

    def take(*more, source="mirror", seasons="2020-2021", status=0, command="ingest"):
        site.asked.clear()
        address = ("--source", source, "--mirror-url", f"{site.url}/mirror")
        return cli(command, *site.options(seasons), *address, *more, home=home, status=status)

    return take


def test_it_gives_the_scraped_shots_and_downloads_once(take, home, site, tmp_path):
    said = take().stderr
    assert site.asked == ["/mirror/epl_shot_data.rds"]
    assert "Understat's" in said and "licence" in said
    assert rows(home, "select origin, count(*) from match_versions group by 1") == [("mirror", 24)]
    take()
    assert site.asked == []
    take(source="mirror,understat")
    assert site.take_match_requests() == []
    run_flow("ingest", scraped := HomeFolder(tmp_path / "scraped"), site, seasons="2020-2021")
    assert contents(home, "shots", "matches") == contents(scraped, "shots", "matches")


def test_a_scope_that_the_site_filled_needs_no_download(take, site):
    take(source="understat")
    take()
    assert site.asked == []


def test_a_wider_scope_is_added_and_absent_seasons_are_named_without_asking_again(take, home, site):
    take(seasons="2020")
    assert rows(home, "select season, complete from coverage") == [(2020, 12)]
    assert "does not have 2022/23 to 2024/25 of EPL" in take(seasons="2020-2024").stderr
    assert rows(home, "select season, complete from coverage") == [(2020, 12), (2021, 12)]
    assert "does not have 2022/23" in take(seasons="2020-2024").stderr and site.asked == []


def test_a_scope_that_it_lacks_altogether_is_a_failure(take):
    assert "Nothing was fetched" in take(seasons="2023", status=1).stderr


def test_a_missing_match_is_counted_and_the_site_is_asked_only_for_it(take, home, site):
    lost = site.match_ids(2020)[3]
    site.files["/mirror/epl_shot_data.rds"] = release("EPL", lost)
    assert "only 11 of the 12 matches of EPL 2020/21" in take().stderr
    assert rows(home, "select missing from coverage") == [(1,), (0,)]
    assert rows(home, "select played, missing from league_table('EPL', 2020) order by all") == [
        (5, 1),
        (5, 1),
        (6, 0),
        (6, 0),
    ]
    assert (
        json.loads(cli("status", "--format", "json", home=home).stdout)["coverage"][0]["missing"]
        == 1
    )
    take(source="mirror,understat")
    assert site.take_match_requests() == [lost]
    assert value(home, "select sum(missing) from league_tables") == 0


@pytest.mark.parametrize(
    ("reply", "words"),
    [((200, HOLDING_PAGE), "is down"), ((200, b"User-agent: *\nDisallow: /"), "disallows")],
)
def test_the_mirrors_data_is_published_when_the_site_cannot_be_used(take, home, site, reply, words):
    site.fault = lambda path, payload: reply if "mirror" not in path else None
    assert "--source mirror" in take(source="understat", status=1).stderr
    said = take(source="mirror,understat", command="run", status=1).stderr
    assert words in said and "--source mirror" not in said
    assert rows(home, "select sum(complete), count(*) from coverage") == [(24, 2)]


def test_hours_of_fetching_name_the_mirror(take, monkeypatch):
    monkeypatch.setattr("flows.ingest._LONG_FETCH_S", 0.01)
    assert "--source mirror" in take("--rate", 500, source="understat").stderr


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (None, "status 404"),
        (lambda: release("Serie_A")[:-500], "cut off"),
        (lambda: release("EPL"), "is of EPL, not Serie_A"),
        (lambda: b"id,minute\n", "not an .rds file"),
        (lambda: HOLDING_PAGE, "Back after the weekend"),
    ],
)
def test_one_leagues_failure_does_not_stop_the_others(take, home, site, body, words):
    if body:
        site.files["/mirror/serie_a_shot_data.rds"] = body()
    assert words in take("--leagues", "Serie_A,EPL", status=1).stderr
    assert rows(home, "select distinct league from matches") == [("EPL",)]
    site.files["/mirror/serie_a_shot_data.rds"] = gzip.compress(release("Serie_A"))
    take("--leagues", "Serie_A,EPL")
    assert site.asked == ["/mirror/serie_a_shot_data.rds"]


def test_the_default_address_must_give_the_pinned_file(take, home, site, monkeypatch, tmp_path):
    monkeypatch.setattr(mirror, "MIRROR_URL", f"{site.url}/mirror")
    said = take(status=1).stderr
    assert "checksum" in said and "shotbase import epl_shot_data.rds" in said
    assert not list(home.archive.glob("mirror/*/*"))
    (tmp_path / "epl_shot_data.rds").write_bytes(release("EPL"))
    cli("import", tmp_path / "epl_shot_data.rds", "--no-model", home=HomeFolder(tmp_path / "other"))
    monkeypatch.setitem(mirror.SHA_256, "EPL", hashlib.sha256(release("EPL")).hexdigest())
    take()
    assert contents(home, "shots") == contents(HomeFolder(tmp_path / "other"), "shots")
