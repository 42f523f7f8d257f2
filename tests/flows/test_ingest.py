"""What gets fetched, night after night."""

import json
from datetime import date, timedelta

import pytest

from etl.understat.tally import chain_xg
from flows.runs.failures import RunError
from tests.helpers import cli, contents, rows, run_pipeline, value


def test_a_first_run_loads_everything_and_a_second_fetches_nothing(home, site):
    run_pipeline("ingest", home, site, seasons="2020-2021")
    asked = site.take_match_requests()
    payloads = [site.payload(f"/getMatchData/{match_id}") for match_id in asked]
    assert len(asked) == len(set(asked)) == 20
    assert value(home, "select count(*) from shots") == sum(
        len(side) for p in payloads for side in p["shots"].values()
    )
    assert rows(home, "select data_status, count(*) from matches group by 1 order by 1") == [
        ("complete", 20), ("not_played", 4),
    ]  # fmt: skip
    assert value(home, "select count(*) from appearances") == 20 * 22
    assert rows(
        home, "select bool_or(player like '%''%'), bool_or(player like '%&%') from players"
    ) == [(True, False)]

    before = contents(home)
    run_pipeline("ingest", home, site, seasons="2020-2021")
    assert site.asked == ["/robots.txt", "/getLeagueData/EPL/2021"]
    assert contents(home) == before


def test_a_settled_list_is_read_weekly_or_on_request(home, site):
    def lists_read(days, **options):
        site.asked.clear()
        run_pipeline("ingest", home, site, today=site.today + timedelta(days), **options)
        return sum("League" in path for path in site.asked)

    assert [lists_read(0), lists_read(6), lists_read(7), lists_read(8, recheck=True)] == [
        1,
        0,
        1,
        1,
    ]


def test_an_open_range_takes_in_a_new_season_and_its_promoted_club(home, site):
    site.today, site.seasons = date(2021, 7, 5), range(2020, 2021)
    run_pipeline("ingest", home, site, seasons="2020-")
    assert value(home, "select count(*) from teams") == 4
    site.today, site.seasons = date(2021, 8, 20), range(2020, 2022)
    run_pipeline("ingest", home, site, seasons="2020-")
    assert value(home, "select count(*) from teams") == 5
    assert rows(home, "select season, complete from coverage") == [(2020, 12), (2021, 2)]


def test_a_postponed_match_keeps_its_id_and_is_fetched_once_played(home, site):
    late = site.match_ids(2021)[0]

    def postpone(path, payload):
        if "League" in path:
            payload["dates"][0].update(isResult=False)
            return payload
        return None

    site.fault = postpone
    run_pipeline("ingest", home, site, seasons="2021")
    assert late not in site.take_match_requests()
    site.fault = lambda path, payload: None
    run_pipeline("ingest", home, site, seasons="2021")
    assert site.take_match_requests() == [late]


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


def test_a_revised_match_replaces_its_rows_and_keeps_its_old_file(home, site):
    match_id = site.match_ids(2020)[3]
    query = f"select count(*), min(shot_id) % 1000 >= 500 from shots where match_id = {match_id}"
    run_pipeline("ingest", home, site)
    ((count, _),) = rows(home, query)
    site.asked.clear()
    site.fault = revised(site, match_id)
    run_pipeline("ingest", home, site, recheck=True)
    assert site.take_match_requests() == [match_id]
    assert rows(home, query) == [(count - 1, True)]
    assert len(list(home.archive.glob(f"matches/*/{match_id}_*"))) == 2


@pytest.mark.parametrize("status", ["xg_mismatch", "no_shots"])
def test_a_faulty_match_is_tried_on_three_later_days(home, site, status):
    match_id = site.match_ids(2020)[5]

    def spoil(path, payload):
        if path.endswith(f"/{match_id}"):
            payload["shots"]["h"][0]["xG"] = "0.99"
            return payload if status == "xg_mismatch" else payload | {"shots": {"h": [], "a": []}}
        return None

    site.fault, tries = spoil, []
    for day in range(6):
        try:
            run_pipeline("ingest", home, site, today=site.today + timedelta(day))
        except RunError:
            assert status == "no_shots"
        tries.append(site.take_match_requests().count(match_id))
    assert tries == [1, 1, 1, 1, 0, 0]
    assert value(home, f"select data_status from matches where match_id = {match_id}") == status
    if status == "no_shots":
        assert rows(home, "select match_id from faulty_matches") == [(match_id,)]
        warned = value(home, "select arg_max(warnings, run_id) from runs")
        assert str(match_id) in warned and "--recheck" in warned
        site.fault = lambda path, payload: None
        run_pipeline("ingest", home, site, today=site.today + timedelta(6), recheck=True)
        assert rows(home, "from faulty_matches") == []


@pytest.mark.parametrize("change", ["dropped", "unplayed"])
@pytest.mark.parametrize("with_old_list", [False, True])
def test_a_result_that_the_source_takes_back_no_longer_counts(
    home, site, tmp_path, change, with_old_list
):
    match_id = site.match_ids(2020)[0]
    run_pipeline("ingest", home, site)
    if with_old_list:
        (old := tmp_path / "EPL_2020.json").write_text(
            json.dumps(site.payload("/getLeagueData/EPL/2020"))
        )
        cli("import", old, "--no-model", home=home)

    def take_back(path, payload):
        if "League" in path:
            first = payload["dates"].pop(0)
            payload["dates"] += [first | {"isResult": False}] * (change == "unplayed")
        return payload

    site.fault = take_back
    run_pipeline("ingest", home, site, recheck=True)
    assert value(home, "select sum(played) from league_tables") == 22
    assert value(home, f"select count(*) from shots where match_id = {match_id}") == 0
    site.fault = lambda path, payload: None
    run_pipeline("ingest", home, site, recheck=True)
    assert value(home, "select complete from coverage") == 12


def test_a_source_that_has_stopped_adding_results_is_not_green(home, big_site):
    with pytest.raises(RunError, match="behind in every source"):
        run_pipeline("ingest", home, big_site, seasons="2021", today=big_site.today + timedelta(45))
