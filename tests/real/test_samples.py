"""Files as other tools really saved them."""

import random
import re

import pytest

from benchmarks.harness import SHARED
from tests.helpers import cli, contents, load, rows
from warehouse.home import HomeFolder

SAMPLES = SHARED / "understat/samples"
HELD = """
    select (select count(*) from matches), (select count(*) from matches where is_played),
        (select count(distinct match_id) from appearances), count(distinct match_id), count(*),
        count(*) filter (where assister = 'NA')
    from shots
"""


@pytest.mark.parametrize(
    ("name", "held"),
    [
        ("worldfootballr.csv", (2, 2, 0, 2, 56, 0)),
        ("worldfootballr_snake_case.csv", (3, 3, 0, 3, 85, 0)),
        ("float_ids_no_league.csv", (3, 3, 0, 3, 85, 0)),
        ("soccerdata_cache", (380, 380, 2, 2, None, 0)),
        ("saved_match_page.html.gz", (1, 1, 1, 1, 19, 0)),
        ("saved_league_page.html.gz", (380, None, 0, 0, 0, 0)),
        ("league_opening_day.json", (380, 1, 0, 0, 0, 0)),
        ("assist_column.csv", (2, 2, 0, 2, 34, 0)),
        ("year_column.csv", (2, 2, 0, 2, 46, 0)),
        ("wrapped_fixtures.json", (306, 306, 0, 0, 0, 0)),
    ],
)
def test_each_sample(home, name, held):
    cli("import", SAMPLES / name, "--no-model", home=home)
    (found,) = rows(home, HELD)
    assert (
        tuple(None if wanted is None else n for n, wanted in zip(found, held, strict=True)) == held
    )


def test_a_career_in_four_leagues(home):
    load(home, SAMPLES / "career_four_leagues.csv")
    assert rows(home, "select league, count(*) from shots group by all order by 2 desc") == [
        ("Ligue_1", 122), ("EPL", 85), ("Bundesliga", 29), ("La_liga", 17)
    ]  # fmt: skip
    assert rows(home, "select distinct data_status from matches") == [("partial",)]


REFUSED = {
    "rescaled_coordinates.csv": "column 'X'.*fraction",
    "soccerdata_export.csv": "cache folder",
    "seven_columns.csv": "lacks the ids.*shotbase run.*shotbase score",
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals(home, name):
    assert re.search(REFUSED[name], load(home, SAMPLES / name, status=1).stderr)


def test_all_together_in_any_order(home, tmp_path):
    assert "3 refused, 0 skipped" in load(home, SAMPLES, status=1).stdout
    for seed in range(2):
        files = sorted(file for file in SAMPLES.iterdir() if file.name not in REFUSED)
        random.Random(seed).shuffle(files)
        for file in files:
            load(other := HomeFolder(tmp_path / str(seed)), file)
        assert contents(other, "matches", "shots") == contents(home, "matches", "shots")
