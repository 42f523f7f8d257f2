"""Small files, cut from public ones, that each stand for a kind of fault."""

import pytest

from benchmarks.harness import SHARED, replay
from tests.archives import ArchiveOnly
from tests.helpers import cli

CASES = SHARED / "cases"
IMPORTED = "select season, count_if(is_played), count(*) from matches where source = 'import' group by 1 order by 1"
# For each season: its results, and its matches. Or else the words of the refusal.
RIGHT = {
    "results/two_seasons.csv": [(2024, 2, 2), (2025, 69, 69)],
    "results/day_and_month_swapped.csv": "days and months look swapped",
    "results/not_final.csv": [(2023, 0, 6)],
    "results/listed_twice.csv": [(2018, 1, 1)],
    "results/garbled_first_header.csv": [(2024, 1, 1)],
    "results/div_and_league.csv": [(2019, 2, 2)],
    "results/season_code.csv": [(2025, 2, 2)],
    "results/from_before_2014.csv": [(2019, 2, 2)],
    "results/play_off.csv": [(2022, 1, 1)],
    "results/score_in_one_column.csv": [(2025, 2, 2)],
    "results/fixtures_with_result_column.csv": [(2026, 0, 2)],
    "results/score_turned_into_a_date.csv": "line 2, column 'Result'",
    "results/promoted_in_2026.csv": [(2026, 8, 8)],
    "oversized/wide.rds": "over the limit",
    "oversized/far_row.xlsx": "over the limit",
}


@pytest.mark.parametrize("name", RIGHT)
def test_in_an_empty_home(archive, name):
    if isinstance(RIGHT[name], str):
        assert RIGHT[name] in archive.refusal(CASES / name)
    else:
        archive.take(CASES / name)
        assert archive.rows(IMPORTED) == RIGHT[name] and not archive.merged().new_clubs


def test_in_a_full_home_they_add_only_what_it_lacks(home):
    with replay() as source:
        scope = "--leagues", "EPL,La_liga,Serie_A", "--seasons", "2018-2025"
        cli("ingest", "--source", "openfootball", *scope, *source.options, home=home)
    archive = ArchiveOnly(home.path)
    results = "select league, season, home_team, away_team, home_goals, away_goals from matches where is_played"
    before = set(archive.rows(results))
    for name, right in RIGHT.items():
        refused = archive.attempt(CASES / name).refused
        assert right in str(refused) if isinstance(right, str) else not refused
    after = set(archive.rows(results))
    assert before < after and sorted(row[1] for row in after - before) == [2024] * 2 + [2026] * 8
