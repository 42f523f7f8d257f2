"""What a run does with a source that misbehaves."""

import pytest

from etl.errors import OutageError
from tests.etl.sources.test_understat import EMPTY_MATCH, each_shot, on
from tests.helpers import HOLDING_PAGE, cli, contents, rows, run_pipeline, value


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


def test_a_bad_match_is_named_and_the_rest_is_published(home, site):
    bad = site.match_ids(2020)[3]
    site.fault = on(f"/{bad}", lambda _: (404, b""))
    assert f"match {bad} " in cli("ingest", *site.options("2020"), home=home, status=1).stderr
    assert value(home, "select complete from coverage") == 11
