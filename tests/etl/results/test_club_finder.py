from datetime import datetime

import pytest

from etl.results.club_finder import ClubFinder
from etl.results.season_file import Result
from etl.understat.clubs import shipped_clubs
from etl.understat.fixtures import Fixture

DAY = datetime(2026, 9, 5, 15)


def known(league, *names, own=None):
    finder = ClubFinder(league, [], own or {})
    return {name: finder.names[team_id] for name, team_id in finder.known(names).items()}


@pytest.mark.parametrize(
    ("league", "name", "club"),
    [
        ("EPL", "ARSENAL F.C.", "Arsenal"),
        ("EPL", "Hull City AFC", "Hull"),
        ("EPL", "Chelsea Football Club", "Chelsea"),
        ("La_liga", "UD Real Oviedo", "Real Oviedo"),
        ("Bundesliga", "FSV Frankfurt", None),
        ("Bundesliga", "FC Leipzig", None),
        ("Bundesliga", "Borussia Dortmund II", None),
        ("Ligue_1", "CA Bastia", None),
        ("Ligue_1", "Paris", None),
        ("Ligue_1", "AS Lyon", None),
        ("EPL", "Arsenall", None),
        ("EPL", "Barcelona", None),
    ],
)
def test_names(league, name, club):
    assert known(league, name).get(name) == club


def test_no_shipped_club_is_taken_for_another_when_it_is_left_off_the_list(monkeypatch):
    for club in (clubs := shipped_clubs()):
        rest = [other for other in clubs if other is not club]
        monkeypatch.setattr("etl.results.club_finder.shipped_clubs", lambda rest=rest: rest)
        taken = {k for name in (club.name, *club.other_names) for k in known(club.league, name)}
        assert taken <= {"Parma", "Parma Calcio", "Parma FC"}


def test_two_names_in_one_file_are_one_club_only_if_both_are_listed():
    assert known("EPL", "Liverpool", "Liverpool FC", "AFC Liverpool").keys() == {
        "Liverpool", "Liverpool FC",
    }  # fmt: skip


def test_the_users_name_gives_a_club_by_name_or_id():
    own = {"Gunners": "Arsenal FC", "Blues": "80"}
    assert known("EPL", "gunners", "Blues", own=own) == {"gunners": "Arsenal", "Blues": "Chelsea"}


@pytest.mark.parametrize(("score", "days", "is_proved"), [((2, 1), 0, True), ((0, 0), 0, False), ((2, 1), 3, False)])  # fmt: skip
def test_a_held_result_proves_that_two_names_are_one_club(score, days, is_proved):
    held = [Fixture(1, "EPL", 2026, DAY, "Northby", "Arsenal", 900, 83, 2, 1)]
    row = Result(DAY.replace(day=5 + days), "SV 07 Northby", "Arsenal FC", score)
    found = ClubFinder("EPL", held, {}).find_or_create_clubs([row], held)
    assert found["Arsenal FC"] == 83
    assert found["SV 07 Northby"] == 900 if is_proved else found["SV 07 Northby"] < 0


def test_parma_is_the_club_of_its_season():
    finder = ClubFinder("Serie_A", [], {})
    assert [finder.known(["Parma"], season)["Parma"] for season in (2014, 2018)] == [204, 230]
