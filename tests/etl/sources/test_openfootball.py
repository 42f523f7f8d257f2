"""What is asked of openfootball, and which of its files are believed."""

import json
from datetime import date

import pytest

from tests.flows.test_openfootball import PATH, publish
from tests.helpers import HOLDING_PAGE


@pytest.fixture
def fetch(archive, site):
    def fetch(seasons="2020-2021", **options):
        url = f"{site.url}/of"
        return archive.fetch(site, "openfootball", openfootball_url=url, seasons=seasons, **options)

    return fetch


def played(archive):
    return archive.rows("select count(*) from matches where is_played and season = 2021")[0][0]


def test_settled_seasons_rest_and_bad_files_change_nothing(archive, site, fetch):
    publish(site)
    fetch()
    before, site.asked = archive.data(), []
    fetch(today=date(2022, 1, 2))
    assert site.asked == [PATH.format(2021, 22)]
    whole = json.loads(site.files[PATH.format(2021, 22)])["matches"]
    for body, cause in (
        (HOLDING_PAGE, "Back after the weekend"),
        (b'{"matches": []}', "no matches"),
        (b'{"rounds": []}', "matches: Field required"),
        (b'{"matches": [{"date"', "Invalid JSON"),
        (site.files[PATH.format(2020, 21)], "outside EPL 2021/22"),
        (json.dumps({"matches": whole[:1]}).encode(), "where we hold 12"),
    ):
        site.files[PATH.format(2021, 22)] = body
        assert cause in fetch().failures[0]
    assert archive.data() == before
    assert not fetch(recheck=True).failures and played(archive) == 1


def all_nil_nil(season, matches):
    for match in matches:
        match["score"] = match["score"] or [0, 0]


def test_placeholders_are_named_and_never_become_results(archive, site, fetch):
    publish(site, change=all_nil_nil)
    fetch()
    assert played(archive) == 8 and "4 of its scores are place" in str(archive.merged().left_out)
    fetch(today=date(2022, 6, 1))
    assert played(archive) == 8
    publish(site, date(2022, 6, 1))
    fetch(today=date(2022, 6, 9))
    assert played(archive) == 12 and not archive.merged().left_out


def test_the_source_can_take_back_any_number_of_results(archive, site, fetch):
    publish(site, summer := date(2022, 6, 1))
    fetch(today=summer)
    publish(site, date(2021, 7, 1))
    summary = fetch(today=date(2022, 6, 9))
    assert not summary.failures and "takes back 12 results" in str(summary.oddities)
    assert played(archive) == 0


def test_seasons_that_it_never_publishes_are_named_and_stop_no_other(archive, site, fetch):
    assert "has no file for 2020/21, 2021/22" in fetch(today=date(2022, 8, 1)).failures[0]
    publish(site)
    assert not fetch(seasons="2020-", today=date(2028, 8, 1)).failures
    assert played(archive) == 8


def test_a_match_with_two_scores_has_neither(archive, site, fetch):
    publish(site, change=lambda season, matches: matches.append(matches[0] | {"score": [9, 9]}))
    fetch()
    assert played(archive) == 7 and "two scores" in str(archive.merged().left_out)
