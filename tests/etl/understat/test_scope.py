from datetime import date, datetime

import pytest

from etl.understat.fixtures import Fixture
from etl.understat.scope import parse_leagues, parse_seasons


@pytest.mark.parametrize(
    ("text", "today", "seasons"),
    [
        ("2019", date(2026, 1, 1), [2019]),
        ("2019/20", date(2026, 1, 1), [2019]),
        ("2015/2016-2017,2021", date(2026, 1, 1), [2015, 2016, 2017, 2021]),
        ("2021-", date(2023, 6, 30), [2021, 2022]),
        ("2021-", date(2023, 7, 1), [2021, 2022, 2023]),
    ],
)
def test_seasons(text, today, seasons):
    assert parse_seasons(text, today) == seasons


@pytest.mark.parametrize("text", ["", "19", "2019/21", "2020-2018", "2013", "2019-20"])
def test_bad_seasons(text):
    with pytest.raises(ValueError, match=r"season|backwards"):
        parse_seasons(text, date(2026, 1, 1))


def test_leagues_in_any_spelling():
    assert parse_leagues("epl, La Liga,serie-a,EPL") == ["EPL", "La_liga", "Serie_A"]


@pytest.mark.parametrize(("season", "day"), [(2015, 1), (2018, 2)])
def test_late_stamps_belong_to_the_evening_before_in_the_shifted_seasons(season, day):
    fixture = Fixture(1, "EPL", season, datetime(season, 10, 2, 0, 45), "A", "B", 1, 2, 0, 0)
    assert fixture.match_date == date(season, 10, day)
