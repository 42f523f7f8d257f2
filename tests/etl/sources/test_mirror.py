"""Which copy is asked for what, and what the archive then holds."""

import gzip
import hashlib
import re
from collections import Counter

import pytest
import responses

from etl.archive.match_choice import choose_all
from etl.archive.store import Archive
from etl.progress import silent
from etl.sources import PANNADATA_URL, WORLDFOOTBALLR_URL, copies
from etl.sources.journal import Journal
from etl.sources.mirror import fetch_mirror
from tests.copies import (
    as_pannadata_files,
    as_rds,
    pannadata_tables,
    rds_file,
    rds_shots,
    without_match,
)
from tests.helpers import HOLDING_PAGE

FOLDER = "https://mirror.test/files"
PANNADATA = as_pannadata_files(pannadata_tables())
RDS = "epl_shot_data.rds"
MATCH = int(pannadata_tables()["metadata"]["understat_id"][3])


class Mirror:
    """A folder of files, and an archive that is filled from it."""

    def __init__(self, folder):
        self.folder, self.journal, self.files = folder, Journal(), {}

    def fetch(self, seasons=(2020, 2021), leagues=("EPL",), url=FOLDER):
        self.asked = []
        with responses.RequestsMock(assert_all_requests_are_fired=False) as web:
            web.add_callback("GET", re.compile(".*"), self.reply)
            archive = Archive(self.folder)
            scope = [(league, season) for league in leagues for season in seasons]
            return fetch_mirror(archive, self.journal, scope, url, False, silent)

    def reply(self, request):
        self.asked.append(name := request.url.rpartition("/")[2])
        content = self.files.get(name, 404)
        return (content, {}, b"No") if isinstance(content, int) else (200, {}, content)

    @property
    def held(self):
        return choose_all(Archive(self.folder))

    def count(self):
        """How many matches there are of each status, with a line-up and without."""
        return Counter(
            (str(choice.status), bool(choice.version and choice.version.tally.has_line_up))
            for choice in self.held.values()
        )


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setattr("etl.sources.http.time.sleep", lambda seconds: None)
    return Mirror(tmp_path)


def spoiled(part, match_id=MATCH):
    given = pannadata_tables()
    return as_pannadata_files(given | {part: without_match(given[part], match_id)})


def test_a_whole_first_copy_is_enough_and_is_downloaded_once(mirror):
    mirror.files = PANNADATA | {RDS: rds_file()}
    assert (mirror.fetch().matches, mirror.asked) == (24, list(PANNADATA))
    assert mirror.count() == {("complete", True): 24}
    assert (mirror.fetch().matches, mirror.asked) == (0, [])


@pytest.mark.parametrize("part", ["metadata", "shots"])
def test_the_second_copy_gives_only_what_the_first_lacks(mirror, part):
    mirror.files = spoiled(part) | {RDS: rds_file()}
    assert mirror.fetch().failures == [] and mirror.asked[3:] == [RDS]
    assert mirror.count() == {("complete", True): 23, ("complete", False): 1}
    assert (mirror.held[MATCH].fixture.home_ppda is not None) == (part == "shots")
    mirror.fetch()
    assert mirror.asked == []


def test_a_match_row_without_shots_is_a_result_whose_shots_are_not_fetched(mirror):
    mirror.files = spoiled("shots")
    assert mirror.fetch().failures == []
    assert mirror.count() == {("complete", True): 23, ("not_fetched", False): 1}


def test_a_match_row_judges_the_other_copys_shots_too(mirror):
    tables = pannadata_tables()
    tables["metadata"].loc[3, "home_xg"] += 0.5
    mirror.files = {RDS: rds_file()}
    mirror.fetch()
    mirror.files = as_pannadata_files(tables)
    mirror.fetch()
    assert mirror.count() == {("complete", True): 23, ("xg_mismatch", True): 1}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "status 404"),
        (PANNADATA | {"understat_roster.parquet": 403}, "status 403"),
        (PANNADATA | {"understat_shots.parquet": b"PAR1"}, "in understat_shots.parquet"),
    ],
)
def test_without_the_first_copy_there_are_shots_and_then_line_ups(mirror, caplog, files, cause):
    mirror.files = files | {RDS: rds_file()}
    assert mirror.fetch().failures == []
    assert "gave no line-ups for 2020/21, 2021/22 of EPL" in caplog.text and cause in caplog.text
    assert mirror.count() == {("complete", False): 24}
    mirror.files |= PANNADATA
    mirror.fetch()
    assert mirror.asked == list(PANNADATA) and mirror.count() == {("complete", True): 24}


@pytest.mark.parametrize("reply", [503, HOLDING_PAGE])
def test_a_copy_that_is_down_is_a_failure_and_the_other_still_gives_shots(mirror, reply):
    mirror.files = dict.fromkeys(PANNADATA, reply) | {RDS: rds_file()}
    (failure,) = mirror.fetch().failures
    assert "gave no line-ups" in failure and len(mirror.held) == 24


def test_a_429_stops_the_asking(mirror):
    mirror.files = dict.fromkeys(PANNADATA, 429) | {RDS: rds_file()}
    assert "status 429" in mirror.fetch().outage and len(mirror.asked) == 1


def test_a_wider_scope_is_added_and_absent_seasons_are_not_asked_for_again(mirror, caplog):
    mirror.files = PANNADATA | {RDS: rds_file()}
    mirror.fetch([2020])
    assert len(mirror.held) == 12
    for asked in ([*PANNADATA, RDS], []):
        caplog.clear()
        assert mirror.fetch(range(2020, 2025)).failures == []
        assert (mirror.asked, len(mirror.held)) == (asked, 24)
        assert "does not have 2022/23 to 2024/25 of EPL" in caplog.text


def test_the_big_files_are_not_downloaded_for_a_season_that_they_lack(mirror):
    mirror.files = PANNADATA
    mirror.fetch([2023])
    assert mirror.asked == ["understat_metadata.parquet", RDS]


@pytest.mark.parametrize("column", ["minute", "match_id", "season", "X"])
def test_an_odd_row_of_an_r_file_costs_only_its_match(mirror, caplog, column):
    shots = rds_shots()
    shots.loc[shots.index[shots["match_id"] == MATCH][2], column] = float("nan")
    mirror.files = {RDS: as_rds(shots)}
    assert mirror.fetch([2020]).failures == []
    assert f"match {MATCH} is left out" in caplog.text and f"column {column!r}" in caplog.text
    assert mirror.count() == {("complete", False): 11}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (404, "status 404"),
        (rds_file("Serie_A")[:-500], "cut off"),
        (rds_file(), "is of EPL, not Serie_A"),
        (b"id,minute\n", "not an .rds file"),
        (HOLDING_PAGE, "Back after the weekend"),
    ],
    ids=range(5),
)
def test_one_leagues_failure_does_not_stop_the_others(mirror, content, cause):
    mirror.files = {RDS: rds_file(), "serie_a_shot_data.rds": content}
    assert cause in mirror.fetch(leagues=["Serie_A", "EPL"]).failures[-1]
    assert {choice.fixture.league for choice in mirror.held.values()} == {"EPL"}
    mirror.files["serie_a_shot_data.rds"] = gzip.compress(rds_file("Serie_A"))
    assert mirror.fetch(leagues=["Serie_A", "EPL"]).failures == []
    assert mirror.asked == ["understat_metadata.parquet", "serie_a_shot_data.rds"]


def test_the_releases_must_give_the_pinned_files(mirror, monkeypatch):
    mirror.files = PANNADATA | {RDS: rds_file()}
    first, second = mirror.fetch(url=None).failures
    assert PANNADATA_URL in first and "checksum of understat_metadata.parquet" in first
    assert WORLDFOOTBALLR_URL in second and "shotbase import" in second
    assert mirror.held == {}
    for name, has_line_up in ((RDS, False), ("understat_metadata.parquet", True)):
        monkeypatch.setitem(copies.SHA_256, name, hashlib.sha256(mirror.files[name]).hexdigest())
        assert mirror.fetch(url=None).failures == []
        assert mirror.count() == {("complete", has_line_up): 24}
