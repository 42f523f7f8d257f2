"""What gets fetched, night after night."""

from datetime import date, timedelta

import pytest

from flows.runs.failures import RunError
from tests.archives import ArchiveOnly
from tests.etl.sources.test_understat import EMPTY_MATCH, on, revised, taking_back
from tests.helpers import contents, rows, run_pipeline, value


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


def test_an_open_range_takes_in_a_new_season_and_its_promoted_club(home, site):
    site.today, site.seasons = date(2021, 7, 5), range(2020, 2021)
    run_pipeline("ingest", home, site, seasons="2020-")
    assert value(home, "select count(*) from teams") == 4
    site.today, site.seasons = date(2021, 8, 20), range(2020, 2022)
    run_pipeline("ingest", home, site, seasons="2020-")
    assert value(home, "select count(*) from teams") == 5
    assert rows(home, "select season, complete from coverage") == [(2020, 12), (2021, 2)]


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


def test_each_run_warns_of_a_match_that_is_given_up(home, site):
    match_id = site.match_ids(2020)[5]
    site.fault = on(f"/{match_id}", lambda _: EMPTY_MATCH)
    home.create()
    for day in range(4):
        ArchiveOnly(home.path).fetch(site, today=site.today + timedelta(day))
    for day in (4, 5):
        run_pipeline("ingest", home, site, today=site.today + timedelta(day))
        warned = value(home, "select arg_max(warnings, run_id) from runs")
        assert str(match_id) in warned and "--recheck" in warned
    assert rows(home, "select match_id from faulty_matches") == [(match_id,)]
    site.fault = lambda path, payload: None
    run_pipeline("ingest", home, site, today=site.today + timedelta(6), recheck=True)
    assert rows(home, "from faulty_matches") == []


@pytest.mark.usefixtures("ingested")
def test_a_result_that_the_source_takes_back_leaves_the_tables(home, site):
    site.fault = taking_back("dropped")
    run_pipeline("ingest", home, site, recheck=True)
    assert value(home, "select sum(played) from league_tables") == 22
    assert (
        value(home, f"select count(*) from shots where match_id = {site.match_ids(2020)[0]}") == 0
    )


def test_a_source_that_has_stopped_adding_results_is_not_green(home, big_site):
    with pytest.raises(RunError, match="behind in every source"):
        run_pipeline("ingest", home, big_site, seasons="2021", today=big_site.today + timedelta(45))
