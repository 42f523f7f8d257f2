"""Files as other tools really saved them."""

import pytest

from benchmarks.harness import SHARED
from tests.helpers import cli, rows

SAMPLES = SHARED / "understat/samples"
HELD = """
    select (select count(*) from matches), (select count(*) from matches where is_played),
        (select count(distinct match_id) from appearances), count(distinct match_id), count(*),
        count(*) filter (where assister = 'NA')
    from shots
"""


@pytest.mark.parametrize(
    ("arguments", "held"),
    [
        ("worldfootballr.csv", (2, 2, 0, 2, 56, 0)),
        ("worldfootballr_snake_case.csv", (3, 3, 0, 3, 85, 0)),
        ("float_ids_no_league.csv --league EPL", (3, 3, 0, 3, 85, 0)),
        ("soccerdata_cache", (380, 380, 2, 2, None, 0)),
        ("saved_match_page.html.gz", (1, 1, 1, 1, 19, 0)),
        ("saved_league_page.html.gz", (380, None, 0, 0, 0, 0)),
        ("league_opening_day.json --league EPL --season 2026", (380, 1, 0, 0, 0, 0)),
    ],
)
def test_each_sample(home, arguments, held):
    name, *options = arguments.split()
    cli("import", SAMPLES / name, *options, "--no-model", home=home)
    (found,) = rows(home, HELD)
    assert (
        tuple(None if wanted is None else n for n, wanted in zip(found, held, strict=True)) == held
    )


def test_rescaled_coordinates_are_refused(home):
    result = cli(
        "import", SAMPLES / "rescaled_coordinates.csv", "--league", "EPL", home=home, status=1
    )
    assert "column 'X'" in result.stderr and "fraction" in result.stderr
