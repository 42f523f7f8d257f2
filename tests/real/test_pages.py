"""The pages, on the real matches that once made them mislead."""

import re
from itertools import groupby

import pytest
from matplotlib.text import Text
from playwright.sync_api import expect

from tests.browsing import assert_each_goal_is_reached_from_above
from tests.helpers import value
from warehouse import connect, plot_match
from warehouse.connection import records
from warehouse.web import charts


def test_the_mouse_reaches_each_of_kanes_goals(page):
    page.set_viewport_size({"width": 1280, "height": 1600})
    page.goto("/players/647?season=2022")
    assert_each_goal_is_reached_from_above(page)
    page.goto("/players/647")
    expect(page.locator(".count")).to_have_text("×37")


def test_leading_players_are_over_all_their_clubs_and_by_any_figure(page):
    page.goto("/leagues/Serie_A/2021")
    second = page.locator(".leaders tbody tr").nth(1).locator("td").all_inner_texts()
    assert (second[0], second[1], second[3]) == ("Dusan Vlahovic", "Fiorentina, Juventus", "24")
    page.goto("/leagues/EPL/2015")
    page.get_by_role("button", name="Assists").click()
    first = page.locator(".leaders tbody tr").first.locator("td").all_inner_texts()
    assert (first[0], first[5]) == ("Mesut Özil", "19")


@pytest.mark.parametrize(
    ("home", "away", "day", "meetings"),
    [("Man City", "Leicester", "2016-02-06", 3), ("Parma", "Juventus", "2015-04-11", 1)],
)
def test_a_prediction_is_of_its_day(page, home, away, day, meetings):
    page.goto("/predict")
    for label, name in (("Home", home), ("Away", away)):
        page.get_by_label(label).press_sequentially(name)
    page.get_by_label("As of").fill(day)
    page.get_by_role("button", name="Show").click()
    expect(page.locator("#meetings .score")).to_have_count(meetings)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/teams/73?season=2022&situation=penalty", "7 shots and"),
        ("/matches/945", "Awarded to Pescara: the table counts 0–3"),
        ("/matches/14117", "Awarded to Verona: the table counts 3–0"),
        ("/matches/4238", "Awarded to Lyon: the table counts 0–0"),
        ("/leagues/Serie_A/2016", "Awarded to Pescara: the table counts 0–3"),
        ("/teams/114?season=2016", "Goals count 1 awarded match by the awarded score"),
        ("/matches/19369", "A shot and its rebounds count as one chance"),
        ("/leagues/Ligue_1/2019", "stopped after 279 matches"),
        ("/", "months old"),
    ],
)
def test_a_page_explains_itself(page, path, words):
    page.goto(path)
    text = " ".join(page.locator("main").text_content().split())
    assert words in text and not re.search(r"\bEPL\b|[a-z]_[a-z]", text.split("--home")[0])


def test_ratings_have_a_gap_for_seasons_outside_the_league(page, real):
    burnley = value(real, "select team_id from teams where team = 'Burnley'")
    page.goto(f"/teams/{burnley}?season=all")
    assert page.locator(".steps .line").first.get_attribute("d").count("M") == 2


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("Ngolo Kante", "N'Golo Kanté"),
        ("Etoo", "Samuel Eto'o"),
        ("A.C. Milan", "AC Milan"),
        ("Man. United", "Manchester United"),
        ("Neymar Jr", "Neymar"),
        ("Ronaldo", "Cristiano Ronaldo"),
        ("Mane", "Sadio Mané"),
        ("Son", "Son Heung-Min"),
    ],
)
def test_search_finds_whom_people_mean(page, typed, found):
    page.goto("/")
    page.get_by_role("searchbox").press_sequentially(f"{typed}\n")
    expect(page.locator(".found a").first).to_have_text(found)


def test_every_scorers_label_is_on_the_chart(real):
    with connect(real.path) as db:
        busy = "select match_id from matches where home_goals + away_goals >= 5"
        shots = records(
            db, f"from running_xg where match_id in ({busy}) order by match_id, shot_id"
        )
    for _, own in groupby(shots, lambda shot: shot["match_id"]):
        labels = charts.running_xg(list(own)).placed_labels()
        assert all(-13 < down < charts.HEIGHT for _, _, down, _ in labels)


def test_a_faulty_matchs_chart_names_its_fault(real):
    said = " ".join(text.get_text() for text in plot_match(7698, home=real.path).findobj(Text))
    assert "not the listed 0.58-0.46" in " ".join(said.split())
