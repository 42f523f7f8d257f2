"""What is asked of Understat's site, and what is archived when it misbehaves."""

import copy
from datetime import timedelta

import pytest

from etl.understat.tally import chain_xg

ALL_COMPLETE = {("EPL", 2020, "complete"): 12}
EMPTY_MATCH = {"shots": {"h": [], "a": []}, "rosters": {"h": [], "a": []}}


def on(part, change):
    return lambda path, payload: change(payload) if part in path else None


def each_shot(change):
    def spoil(payload):
        payload["shots"] = {side: [*map(change, shots)] for side, shots in payload["shots"].items()}
        return payload

    return on("Match", spoil)


def revised(site, match_id):
    """The source drops one miss and gives every shot a new id."""
    match = site.payload(f"/getMatchData/{match_id}")
    match["shots"]["h"].remove(next(s for s in match["shots"]["h"] if s["result"] == "MissedShots"))
    for shot in match["shots"]["h"] + match["shots"]["a"]:
        shot["id"] = str(int(shot["id"]) + 500)

    def fault(path, payload):
        for entry in payload["dates"] if "League" in path else ():
            if entry["id"] == str(match_id):
                entry["xG"]["h"] = chain_xg(
                    [s | {"xG": float(s["xG"])} for s in match["shots"]["h"]]
                )
        return match if path.endswith(f"/{match_id}") else payload

    return fault


def taking_back(change):
    """The source drops its first result from the list, or lists it as unplayed."""

    def take_back(payload):
        first = payload["dates"].pop(0)
        if change == "unplayed":
            payload["dates"].append(first | {"isResult": False})
        return payload

    return on("League", take_back)


def behave(site):
    site.fault = lambda path, payload: None
    site.asked.clear()


def test_a_settled_list_is_read_weekly_or_on_request(archive, site):
    def lists_read(days, **options):
        return archive.fetch(site, today=site.today + timedelta(days), **options).lists

    assert [lists_read(0), lists_read(6), lists_read(7), lists_read(8, recheck=True)] == [
        1,
        0,
        1,
        1,
    ]


def test_a_postponed_match_keeps_its_id_and_is_fetched_once_played(archive, site):
    late = site.match_ids(2021)[0]
    site.fault = taking_back("unplayed")
    archive.fetch(site, seasons="2021")
    assert late not in site.take_match_requests()
    behave(site)
    archive.fetch(site, seasons="2021")
    assert site.take_match_requests() == [late]


@pytest.mark.parametrize("status", ["xg_mismatch", "no_shots"])
def test_a_faulty_match_is_tried_on_three_later_days(archive, site, status):
    match_id = site.match_ids(2020)[5]

    def spoil(payload):
        payload["shots"]["h"][0]["xG"] = "0.99"
        return payload if status == "xg_mismatch" else EMPTY_MATCH

    site.fault, tries = on(f"/{match_id}", spoil), []
    for day in range(6):
        summary = archive.fetch(site, today=site.today + timedelta(day))
        tries.append(site.take_match_requests().count(match_id))
        assert bool(summary.item_failures) == (status == "no_shots" and day < 4)
    assert tries == [1, 1, 1, 1, 0, 0]
    assert archive.statuses()["EPL", 2020, status] == 1


@pytest.mark.parametrize("change", ["dropped", "unplayed"])
@pytest.mark.parametrize("with_old_list", [False, True])
def test_a_result_that_the_source_takes_back_no_longer_counts(
    archive, site, save, change, with_old_list
):
    archive.fetch(site)
    if with_old_list:
        archive.take(save("EPL_2020.json", site.payload("/getLeagueData/EPL/2020")))
    site.fault = taking_back(change)
    archive.fetch(site, recheck=True)
    assert archive.matches()["is_played"].sum() == 11
    assert site.match_ids(2020)[0] not in set(archive.shots()["match_id"])
    behave(site)
    archive.fetch(site, recheck=True)
    assert archive.statuses() == ALL_COMPLETE


def test_passing_faults_change_nothing(archive, site):
    site.fault = lambda path, _: (503, b"Busy") if site.asked.count(path) < 3 else None
    assert not archive.fetch(site).failures
    assert archive.statuses() == ALL_COMPLETE


@pytest.mark.parametrize("kind", ["missing", "empty", "another's", "another's under this id"])
def test_bad_matches_do_not_stop_the_rest_and_are_picked_up_later(archive, site, kind):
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
    problems = archive.fetch(site).item_failures
    assert [problem.split()[1] for problem in problems] == list(map(str, bad))
    assert set(archive.shots()["match_id"]) == {good, last}
    behave(site)
    archive.fetch(site)
    assert site.take_match_requests() == bad


def test_an_empty_match_never_replaces_a_full_one(archive, site):
    archive.fetch(site)
    match_id, before = site.match_ids(2020)[0], archive.shots()
    revise = revised(site, match_id)
    site.fault = lambda path, p: EMPTY_MATCH if path.endswith(str(match_id)) else revise(path, p)
    assert "no shots" in archive.fetch(site, recheck=True).failures[0]
    assert archive.shots().equals(before)


def test_a_list_cut_short_never_replaces_a_full_one(archive, site):
    archive.fetch(site)
    before = archive.data()
    site.fault = on("League", lambda payload: payload | {"dates": payload["dates"][:1]})
    assert "where we hold 12" in archive.fetch(site, recheck=True).failures[0]
    assert archive.data() == before


@pytest.mark.parametrize("step", [1, 3])
def test_a_doubled_match_is_counted_once_and_marked(archive, site, step):
    def double(payload):
        for side, shots in payload["shots"].items():
            shots += [s | {"id": str(int(s["id"]) + 500)} for s in shots[::step]]
            line_up = payload["rosters"][side]
            line_up |= {f"{key}0": row | {"id": f"{key}0"} for key, row in line_up.items()}
        return payload

    site.fault = on("Match", double)
    archive.fetch(site)
    assert archive.statuses() == {("EPL", 2020, "doubled"): 12}
    _, *doubled = archive.data()
    behave(site)
    archive.fetch(site, today=site.today.replace(day=2))
    assert archive.statuses() == ALL_COMPLETE
    assert archive.data()[1:] == doubled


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
def test_one_odd_field_costs_only_itself_and_is_flagged(archive, site, word):
    kind, spoil, query, right = ODD_FIELDS[word]
    match_id = site.match_ids(2020)[2]

    def fault(path, payload):
        if kind in path and path.endswith(("/2020", f"/{match_id}")):
            payload = copy.deepcopy(payload)
            spoil(payload)
        return payload

    site.fault = fault
    assert word in str(archive.fetch(site).oddities)
    (archive.folder / "catalogue").unlink()
    assert archive.statuses() == ALL_COMPLETE
    assert archive.rows(f"select {query}") == [(right,)]
    if kind == "Match":
        assert word in archive.merged().matches[match_id].note


def test_a_broken_fixture_is_left_out_of_its_list_and_keeps_its_shots(archive, site):
    archive.fetch(site)
    site.fault = on(
        "League", lambda p: p | {"dates": [p["dates"][0] | {"h": None}, *p["dates"][1:]]}
    )
    assert "left out" in str(archive.fetch(site, recheck=True).oddities)
    assert archive.statuses() == ALL_COMPLETE
