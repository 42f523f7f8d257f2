from datetime import date

import pytest

from etl.errors import BadPayloadError
from etl.results.season_file import read_results


def match(day, **more):
    return {"date": day, "team1": "Northby", "team2": "Southby"} | more


def read(*matches, season=2019):
    return read_results({"matches": list(matches)}, "EPL", season)


@pytest.mark.parametrize(
    ("given", "score", "status"),
    [
        ({"score": {"ht": [0, 0], "ft": [1, 0]}}, (1, 0), None),
        ({"score": [1, 0]}, (1, 0), None),
        ({"score": {"ht": [1, 0]}}, None, None),
        ({"score": {}}, None, None),
        ({"score": None, "time": "soon"}, None, None),
        ({"score": [3, 0], "status": "Awarded"}, (3, 0), "awarded"),
        ({"score": [1, 0], "status": "postponed"}, (1, 0), "postponed"),
        ({"score": [1, 0], "status": "abandoned"}, None, "postponed"),
        ({"score": [1, 0], "status": "cancelled"}, None, "cancelled"),
    ],
)
def test_scores_and_statuses(given, score, status):
    (row,) = read(match("2019-09-01", **given)).rows
    assert (row.score, row.status) == (score, status)


def test_a_date_outside_the_season_goes_by_the_row_before():
    days = ["2019-09-01", "2031-03-01", "2020-06-28", "2020-06-30", "2019-07-01", "2019-07-26"]
    rows = read(*map(match, days)).rows
    assert [row.kick_off.date() for row in rows if row.note] == [
        date(2019, 9, 1), date(2020, 7, 1), date(2020, 7, 26),
    ]  # fmt: skip


def test_one_bad_row_is_left_out_and_named():
    rows, (oddity,) = read(*[match("2019-09-01")] * 3, match("2019-09-01", score=[-1, 0]))
    assert len(rows) == 3 and oddity.startswith("match 4 is left out: score")


@pytest.mark.parametrize(
    ("matches", "cause"),
    [
        ([], "no matches"),
        ([{"day": "2019-09-01"}], "date: Field required"),
        ([match("2021-09-01")], "outside EPL 2019/20"),
        ([match("2019-09-01", team1="Getafe CF", team2="Sevilla FC")], "of La_liga"),
    ],
)
def test_another_kind_of_file_is_refused(matches, cause):
    with pytest.raises(BadPayloadError, match=cause):
        read(*matches)
