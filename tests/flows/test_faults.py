"""A source that misbehaves."""

import copy

import pytest

from etl.errors import OutageError
from flows.runs.failures import RunError
from tests.flows.test_ingest import revised
from tests.helpers import HOLDING_PAGE, cli, contents, rows, run_pipeline, value

EMPTY_MATCH = {"shots": {"h": [], "a": []}, "rosters": {"h": [], "a": []}}


def on(part, change):
    return lambda path, payload: change(payload) if part in path else None


def each_shot(change):
    def spoil(payload):
        payload["shots"] = {side: [*map(change, shots)] for side, shots in payload["shots"].items()}
        return payload

    return on("Match", spoil)


def test_passing_faults_change_nothing(home, site):
    site.fault = lambda path, _: (503, b"Busy") if site.asked.count(path) < 3 else None
    run_pipeline("ingest", home, site)
    assert value(home, "select complete from coverage") == 12


def test_robots(home, site):
    site.fault = on("robots", lambda _: (200, b"User-agent: *\nDisallow: /"))
    usual = ("ingest", "--base-url", site.url, "--rate", 0, "--leagues", "EPL", "--seasons", 2020)
    refused = cli(*usual, home=home, status=1)
    assert site.asked == ["/robots.txt"]
    assert "support@understat.com" in refused.stderr and "--ignore-robots" in refused.stderr
    cli(*usual, "--ignore-robots", home=home)


OUTAGES = {
    "is down.*Back after the weekend": on("/", lambda _: (200, HOLDING_PAGE)),
    "is down.*status 503": on("get", lambda _: (503, b"Busy")),
    "is down.*match": on("Match", lambda _: (200, HOLDING_PAGE)),
    "is refusing.*403": on("get", lambda _: (403, b"No")),
    "changed its format.*X: Field required": each_shot(
        lambda s: {k.replace("X", "px"): v for k, v in s.items()}
    ),
    "changed its format.*dates": on("League", lambda _: {"fixtures": []}),
    "empty or wrong data.*empty list": on(
        "League", lambda _: {"teams": [], "players": [], "dates": []}
    ),
    "empty or wrong data.*no shots": on("Match", lambda _: EMPTY_MATCH),
}


@pytest.mark.parametrize("diagnosis", OUTAGES)
@pytest.mark.usefixtures("ingested")
def test_an_outage_is_named_and_changes_only_the_record_of_runs(home, site, diagnosis):
    before, site.fault = contents(home), OUTAGES[diagnosis]
    site.asked.clear()
    with pytest.raises(OutageError, match=diagnosis):
        run_pipeline("nightly", home, site, seasons="2020-2021", recheck=True)
    assert len(site.asked) <= 30
    assert contents(home) == before
    assert rows(home, "select outcome from runs order by run_id") == [("complete",), ("failed",)]
    assert list((home.archive / "rejected").glob("*")) or "robots" in site.asked[-1]


@pytest.mark.parametrize("kind", ["missing", "empty", "another's", "another's under this id"])
def test_bad_matches_do_not_stop_the_rest_and_are_picked_up_later(home, site, kind):
    good, *bad, last = site.match_ids(2020)
    other = site.payload(f"/getMatchData/{site.match_ids(2021)[0]}")

    def fault(path, payload):
        match_id = path.rpartition("/")[2]
        if match_id not in map(str, bad):
            return None
        if kind == "another's under this id":
            return each_shot(lambda s: s | {"match_id": match_id})(path, dict(other))
        return {"missing": (404, b""), "empty": EMPTY_MATCH, "another's": other}[kind]

    site.fault = fault
    with pytest.raises(RunError) as caught:
        run_pipeline("ingest", home, site)
    assert all(f"match {match_id} " in str(caught.value) for match_id in bad)
    assert rows(home, "select distinct match_id from shots order by 1") == [(good,), (last,)]
    site.fault = lambda path, payload: None
    site.asked.clear()
    run_pipeline("ingest", home, site)
    assert site.take_match_requests() == bad


@pytest.mark.usefixtures("ingested")
def test_an_empty_match_never_replaces_a_full_one(home, site):
    match_id, before = site.match_ids(2020)[0], contents(home, "shots")
    revise = revised(site, match_id)
    site.fault = lambda path, payload: (
        EMPTY_MATCH if path.endswith(str(match_id)) else revise(path, payload)
    )
    with pytest.raises(RunError, match="no shots"):
        run_pipeline("ingest", home, site, recheck=True)
    assert contents(home, "shots") == before


@pytest.mark.usefixtures("ingested")
def test_a_list_cut_short_never_replaces_a_full_one(home, site):
    before = contents(home)
    site.fault = on("League", lambda payload: payload | {"dates": payload["dates"][:1]})
    with pytest.raises(RunError, match="where we hold 12"):
        run_pipeline("ingest", home, site, recheck=True)
    assert contents(home) == before


def test_an_awarded_match_has_no_shots_and_is_no_failure(home, site):
    match_id = site.match_ids(2020)[0]

    def award(path, payload):
        if "League" in path:
            payload["dates"][0].update(goals={"h": "0", "a": "3"}, xG={"h": "0", "a": "0"})
        return EMPTY_MATCH if path.endswith(str(match_id)) else payload

    site.fault = award
    run_pipeline("ingest", home, site)
    assert rows(home, "select match_id, data_status from faulty_matches") == [
        (match_id, "no_shots")
    ]


@pytest.mark.parametrize("step", [1, 3])
def test_a_doubled_match_is_counted_once_and_marked(home, site, step):
    def double(payload):
        for side, shots in payload["shots"].items():
            shots += [s | {"id": str(int(s["id"]) + 500)} for s in shots[::step]]
            line_up = payload["rosters"][side]
            line_up |= {f"{key}0": row | {"id": f"{key}0"} for key, row in line_up.items()}
        return payload

    site.fault = on("Match", double)
    run_pipeline("ingest", home, site)
    assert rows(home, "select distinct data_status from matches") == [("doubled",)]
    doubled = contents(home, "shots", "appearances")
    site.fault = lambda path, payload: None
    run_pipeline("ingest", home, site, today=site.today.replace(day=2))
    assert rows(home, "select distinct data_status from matches") == [("complete",)]
    assert contents(home, "shots", "appearances") == doubled


def test_a_new_field_and_last_action_load_with_a_warning(home, site, capsys):
    site.fault = each_shot(
        lambda s: (
            s | {"second": "7"} | ({"lastAction": "NutMeg"} if s["lastAction"] == "Pass" else {})
        )
    )
    run_pipeline("ingest", home, site)
    said = capsys.readouterr().err
    assert "new shot field 'second'" in said and "new last action 'NutMeg'" in said
    assert value(home, "select count(*) from shots where last_action = 'nut_meg'") > 0


def first_of(mapping):
    return next(iter(mapping.values()))


# What to spoil, in the list or in one match; the word in the warning; a query; its right answer.
ODD_FIELDS = {
    "deep": ("League", lambda p: first_of(p["teams"])["history"][0].update(deep=None), "count(home_deep_completions) + count(away_deep_completions) from matches", 23),
    "forecast": ("League", lambda p: p["dates"][0].update(forecast=None), "count(understat_home_xg) from matches", 12),
    "no xG": ("League", lambda p: p["dates"][0]["xG"].update(h=None), "count(understat_home_xg) from matches", 11),
    "player": ("Match", lambda p: first_of(p["rosters"]["h"]).update(player=None), "count(distinct match_id) from appearances", 12),
    "time": ("Match", lambda p: first_of(p["rosters"]["h"]).update(time="?"), "count(distinct match_id) from appearances", 11),
    "1.003": ("Match", lambda p: p["shots"]["h"][0].update(X="1.003"), "max(x) from shots", 1),
    "ThrowIn": ("Match", lambda p: p["shots"]["h"][0].update(situation="ThrowIn"), "count(*) from shots where situation = 'throw_in'", 1),
    "Chest": ("Match", lambda p: p["shots"]["h"][0].update(shotType="Chest"), "count(*) from shots where body_part = 'chest'", 1),
}  # fmt: skip


@pytest.mark.parametrize("word", ODD_FIELDS)
def test_one_odd_field_costs_only_itself_and_is_flagged(home, site, word):
    kind, spoil, query, right = ODD_FIELDS[word]
    match_id = site.match_ids(2020)[2]

    def fault(path, payload):
        if kind in path and path.endswith(("/2020", f"/{match_id}")):
            payload = copy.deepcopy(payload)
            spoil(payload)
        return payload

    site.fault = fault
    assert word in cli("ingest", *site.options("2020"), home=home).stderr
    (home.archive / "catalogue").unlink()
    cli("rebuild", home=home)
    assert value(home, "select complete from coverage") == 12
    assert value(home, f"select {query}") == right
    if kind == "Match":
        assert word in value(home, f"select data_note from matches where match_id = {match_id}")


@pytest.mark.usefixtures("ingested")
def test_a_broken_fixture_is_left_out_of_its_list_and_keeps_its_shots(home, site):
    site.fault = on(
        "League", lambda p: p | {"dates": [p["dates"][0] | {"h": None}, *p["dates"][1:]]}
    )
    assert "left out" in cli("ingest", *site.options("2020"), "--recheck", home=home).stderr
    assert value(home, "select complete from coverage") == 12
