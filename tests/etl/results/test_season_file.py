"""One season's file, whether it is openfootball's or came from a table."""

from datetime import date, timedelta

import pytest

from etl.errors import BadPayloadError
from etl.results.acceptance import last_day_to_believe, refuse_unless_usable
from etl.results.season_file import read_results


def match(day, home="Northby", **more):
    return {"date": str(day), "team1": home, "team2": "Southby"} | more


def on_days(*days):
    return [match(day, f"Club {number}") for number, day in enumerate(days)]


def read(*matches, believed_to=None):
    return read_results({"matches": list(matches)}, "EPL", 2019, believed_to)


@pytest.mark.parametrize(
    ("given", "score", "called_off"),
    [
        ({"score": {"ht": [0, 0], "ft": [1, 0]}}, (1, 0), None),
        ({"score": [1, 0]}, (1, 0), None),
        ({"score": {"ht": [1, 0]}}, None, None),
        ({"score": {}}, None, None),
        ({"score": None, "time": "soon"}, None, None),
        ({"score": [1, 0], "time": "15-00"}, (1, 0), None),
        ({"score": [3, 0], "status": "Awarded"}, (3, 0), None),
        ({"score": [3, 0], "status": "Match Finished"}, (3, 0), None),
        ({"score": [1, 0], "status": "IN_PLAY"}, None, None),
        ({"score": [0, 0], "status": "NS"}, None, None),
        ({"score": [1, 0], "status": "postponed"}, None, "postponed"),
        ({"score": [1, 0], "status": "ABD"}, None, "postponed"),
        ({"score": [1, 0], "status": "canceled"}, None, "cancelled"),
    ],
)
def test_only_a_final_score_is_a_result(given, score, called_off):
    (row,) = read(match("2019-09-01", **given)).rows
    assert (row.score, row.state and row.state.called_off) == (score, called_off)
    assert bool(row.note) == ("status" in given and score is None)


def test_a_wrong_year_is_mended_only_beside_its_round():
    days = ["2019-09-01", "2019-01-14", "2031-09-01", "2020-06-30", "2019-07-01", "2019-07-12"]
    rows, left_out, *_ = read(*on_days(*days))
    assert [row.kick_off.date() for row in rows if row.note] == [
        date(2020, 7, 1),
        date(2020, 7, 12),
    ]
    assert left_out == [
        "Club 1 v Southby of 2019-01-14 is dated outside the season",
        "Club 2 v Southby of 2031-09-01 is dated outside the season",
    ]


def test_last_seasons_meeting_is_not_mended_into_this_one():
    rows, left_out, *_ = read(match("2020-05-10"), match("2019-05-12"))
    assert len(rows) == len(left_out) == 1


@pytest.mark.parametrize(
    ("odd", "cause"), [({"score": [-1, 0]}, "score"), ({"status": "odd"}, "'odd' is not known")]
)
def test_one_bad_row_is_left_out_and_named(odd, cause):
    results = read(*[match("2019-09-01")] * 3, match("2019-09-01", **odd))
    refuse_unless_usable(results, "EPL", 2019)
    (said,) = results.left_out
    assert (
        len(results.rows) == 3 and said.startswith("match 4 (Northby v Southby)") and cause in said
    )


@pytest.mark.parametrize(
    ("matches", "cause"),
    [
        ([], "no matches"),
        ([{"day": "2019-09-01"}], "date: Field required"),
        ([match("2021-09-01")], "outside EPL 2019/20"),
        (on_days("2019-09-21", "2019-01-10", "2019-02-11"), "look swapped"),
        ([match("2019-09-01", "Getafe CF", team2="Sevilla FC")], "of La_liga"),
    ],
)
def test_another_kind_of_file_is_refused(matches, cause):
    with pytest.raises(BadPayloadError, match=cause):
        refuse_unless_usable(read(*matches), "EPL", 2019)


def test_a_placeholder_is_no_result_even_after_its_day():
    def season(*scores):
        days = (date(2019, 9, 1) + timedelta(7 * week) for week in range(4))
        return [row | {"score": score} for row, score in zip(on_days(*days), scores, strict=True)]

    def believed(later, first):
        before = read(*first, believed_to=date(2019, 9, 2)).premature
        last_day = last_day_to_believe(read(*later).rows, before, date(2019, 9, 20))
        return [row.score for row in read(*later, believed_to=last_day).rows if row.score]

    placeholders = season([1, 0], [0, 0], [0, 0], [0, 0])
    assert believed(placeholders, placeholders) == [(1, 0)]
    assert believed(placeholders, []) == [(1, 0)]
    assert believed(season([1, 0], [0, 0], [2, 2], [0, 0]), placeholders) == [
        (1, 0),
        (0, 0),
        (2, 2),
    ]
    real = season([1, 0], [0, 0], [2, 2], [3, 1])  # as it is seen with an early --today
    assert believed(real, real) == [(1, 0), (0, 0), (2, 2)]
