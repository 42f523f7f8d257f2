"""An edit changes only what was touched, and one Undo takes back one whole edit."""

import pytest
from playwright.sync_api import expect

from tests.browsing import address
from tests.helpers import rows
from tests.warehouse.web.test_calculator_in_browser import at, counter, listed, on_a_phone, opened

SHOT = "home,0.9,0.5,open_play,right_foot,pass,9,saved_shot,false,3,40"
REBOUND = "home,0.96,0.5,open_play,right_foot,rebound,9,goal,false"


def open_and_select(page, *shots):
    opened(page, f"#shots={'~'.join(shots)}")
    page.locator("#list tbody tr").first.click()
    return address(page)


def test_one_undo_takes_back_a_typed_minute_and_the_arrows_still_work(page):
    before = open_and_select(page, SHOT)
    page.get_by_label("Minute").click(click_count=3)
    page.keyboard.type("47", delay=50)
    assert ",46,saved_shot" in address(page)
    page.keyboard.press("Control+z")
    assert address(page) == before
    expect(page.get_by_label("Minute")).to_have_value("10")
    page.keyboard.press("ArrowLeft")
    assert "home,0.89" in address(page)


def test_a_minute_stepped_up_and_down_keeps_a_shot_before_its_rebound(page):
    before, total = open_and_select(page, SHOT, REBOUND), counter(page)
    page.get_by_label("Minute").press("ArrowUp")
    assert "Rebound" in listed(page)[0]
    page.get_by_label("Minute").blur()
    page.get_by_label("Minute").press("ArrowDown")
    assert (address(page), counter(page)) == (before, total)


@pytest.mark.parametrize(
    ("field", "there", "back"),
    [
        ("Body part", "head", "right_foot"),
        ("Situation", "penalty", "open_play"),
        ("Situation", "direct_freekick", "open_play"),
        ("Preceding action", "cross", "throughball"),
    ],
)
def test_a_choice_that_is_taken_back_restores_the_whole_shot(page, field, there, back):
    before = open_and_select(page, SHOT.replace("pass", "throughball"))
    page.get_by_label(field).select_option(there)
    assert address(page) != before
    page.get_by_label(field).select_option(back)
    assert address(page) == before


def test_a_drag_outlives_a_change_of_situation(page):
    open_and_select(page, SHOT.replace("0.9,", "0.8,"))
    page.get_by_label("Situation").select_option("direct_freekick")
    page.mouse.move(*at(page, 85.2, 34))
    page.mouse.down()
    page.mouse.move(*at(page, 75, 20), steps=6)
    page.mouse.up()
    dragged = page.locator(".dot").get_attribute("transform")
    page.get_by_label("Situation").select_option("open_play")
    expect(page.locator(".dot")).to_have_attribute("transform", dragged)
    for _ in range(2):
        page.get_by_role("button", name="Undo").click()
    assert "home,0.8,0.5,direct_freekick" in address(page)


@pytest.mark.parametrize("box", ["Scored", "Weaker foot"])
def test_a_tick_moves_nothing_and_can_be_taken_off(page, box):
    before = open_and_select(page, "home,0.93,0.5,direct_freekick,right_foot,standard,9,saved_shot,false,3,40")  # fmt: skip
    page.get_by_label(box).check()
    assert address(page) != before and "home,0.93,0.5," in address(page)
    page.get_by_label(box).uncheck()
    assert address(page) == before


@pytest.fixture
def two_matches(modelled):
    return rows(modelled, "select match_id, home_team from expected_scorelines order by 1 limit 2")


@pytest.mark.parametrize("shots", ["", f"&shots={SHOT}"])
def test_a_match_that_loads_slowly_stays_in_the_address(page, two_matches, shots):
    (match_id, team), held = two_matches[0], []
    page.route("**/api/matches/*", lambda route: held.append(route))
    page.goto(f"/calculator#match={match_id}{shots}")
    page.wait_for_timeout(5500)
    assert f"match={match_id}" in address(page)
    held[0].continue_()
    expect(page.locator("#source")).to_contain_text(team)
    assert counter(page)[0] > 0 and f"match={match_id}&" in address(page)


def test_undo_after_a_second_link_gives_back_the_first_match_whole(page, two_matches):
    (first, team), (second, other_team) = two_matches
    totals, first_address = opened(page, f"#match={first}"), address(page)
    page.evaluate(f"location.hash = 'match={second}'")
    expect(page.locator("#source")).to_contain_text(f"from {other_team}")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#source")).to_contain_text(f"from {team}")
    assert (counter(page), address(page)) == (totals, first_address)


@on_a_phone
def test_on_a_phone_the_selected_dot_shows_its_xg_and_is_easy_to_grab(page):
    opened(page)
    page.touchscreen.tap(*at(page, 90, 34))
    xg = counter(page)[0]
    expect(page.locator(".selected .value")).to_be_visible()
    expect(page.locator("#label")).to_contain_text(f"xG {xg:.2f}")
    assert page.locator(".selected .reach").bounding_box()["width"] >= 44


@pytest.mark.parametrize("cut", [3, 7, 14, 30])
def test_a_link_that_is_cut_anywhere_says_so(page, cut):
    page.goto(f"/calculator#shots={SHOT[:-cut]}")
    expect(page.get_by_role("alert")).to_contain_text("cut short")


def test_a_server_that_has_no_model_gives_its_own_reason(page):
    opened(page)
    page.route(
        "**/api/score", lambda route: route.fulfill(status=503, json={"detail": "No model."})
    )
    page.mouse.click(*at(page, 90, 34))
    expect(page.get_by_role("alert")).to_contain_text("your shots are kept. No model.")
    page.complaints.clear()


def test_a_minute_that_is_too_high_changes_nothing(page):
    before = open_and_select(page, SHOT)
    page.get_by_label("Minute").click(click_count=3)
    page.keyboard.type("250")
    page.keyboard.press("Tab")
    assert address(page) == before
    expect(page.get_by_label("Minute")).to_have_value("10")


def test_a_held_arrow_is_one_edit(page):
    before = open_and_select(page, SHOT)
    for _ in range(5):
        page.keyboard.down("ArrowLeft")
    page.keyboard.up("ArrowLeft")
    assert "home,0.85" in address(page)
    page.keyboard.press("Control+z")
    assert address(page) == before


def test_a_links_shots_are_scored_though_its_match_is_not_held(page):
    page.goto(f"/calculator#match=1&shots={SHOT}")
    expect(page.get_by_role("alert")).to_contain_text("scored on their own")
    assert counter(page)[0] > 0
    page.complaints.clear()


def test_typing_into_a_list_is_one_edit(page):
    before = open_and_select(page, SHOT)
    page.get_by_label("Preceding action").press_sequentially("thr", delay=30)
    assert "throughball" in address(page)
    page.keyboard.press("Control+z")
    assert address(page) == before
