"""The real command, in a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import rows, start

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="no browser: install chromium, or set CHROMIUM"
)
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def url(modelled):
    with start("web", "--port", 0, home=modelled, stderr=None) as server:
        try:
            yield server.stdout.readline().split()[3]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, url, request):
    usual = {"viewport": {"width": 1280, "height": 1000}}
    with browser.new_context(base_url=url, **getattr(request, "param", usual)) as context:
        page = context.new_page()
        page.complaints = []
        page.on("console", lambda message: page.complaints.append(message.text))
        page.on("pageerror", lambda error: page.complaints.append(error))
        page.on(
            "request", lambda sent: sent.url.startswith(url) or page.complaints.append(sent.url)
        )
        yield page
    assert page.complaints == []


def at(page, across, down):
    """A place on the calculator's pitch, in metres from its top left corner."""
    box = page.locator("#board .grass").bounding_box()
    return box["x"] + box["width"] * across / 105, box["y"] + box["height"] * down / 68


def counter(page):
    expect(page.locator("#board")).to_have_attribute("aria-busy", "false")
    return [float(page.locator(f"#{side}-xg").inner_text()) for side in ("home", "away")]


def test_place_drag_share_and_remove(page):
    page.goto("/calculator")
    assert counter(page) == [0, 0]
    page.mouse.click(*at(page, 84, 34))
    page.mouse.click(*at(page, 12, 34))
    far, away = counter(page)
    assert 0 < far < away
    expect(page.locator(".dot").first).to_contain_text("21.0 m · 20°")
    expect(page.locator(".dot .value")).to_have_text([f"{far:.2f}", f"{away:.2f}"])

    page.mouse.move(*at(page, 84, 34))
    page.mouse.down()
    page.mouse.move(*at(page, 99, 32), steps=8)
    page.mouse.up()
    near, _ = counter(page)
    assert near > 3 * far

    shared = page.url
    page.goto("/")
    page.goto(shared)
    assert counter(page) == [near, away]
    page.mouse.click(*at(page, 99, 32))
    page.get_by_role("button", name="Remove").click()
    assert counter(page) == [0, away]
    page.get_by_role("button", name="Clear all").click()
    expect(page.locator(".dot")).to_have_count(0)


def test_a_click_picks_the_nearest_of_two_overlapping_shots(page):
    shot = "home,{},0.5,open_play,right_foot,pass,45,missed_shots,true"
    page.goto(f"/calculator#shots={shot.format(0.8)}~{shot.format(0.82)}")
    expect(page.locator(".dot")).to_have_count(2)
    page.mouse.click(*at(page, 84, 34))
    page.keyboard.press("Delete")
    expect(page.locator(".dot")).to_contain_text(["18.9 m"])


def test_the_attackers_left_is_drawn_on_their_left(page, modelled):
    page.goto("/calculator")
    counter(page)
    page.mouse.click(*at(page, 90, 17))
    page.mouse.click(*at(page, 15, 17))
    counter(page)
    assert [shot.split(",")[2] for shot in page.url.split("~")] == ["0.75", "0.25"]

    ((match, player),) = rows(
        modelled, "select match_id, player_id from shots where side = 'away' and y > 0.6 limit 1"
    )
    for path, where, dots, axis, place in (
        (f"/matches/{match}", f"match_id = {match} and side = 'away'", ".shot.away", "cy", "y"),
        (f"/matches/{match}", f"match_id = {match} and side = 'home'", ".shot.home", "cy", "1 - y"),
        (f"/players/{player}", f"player_id = {player} and not is_own_goal", ".shot", "cx", "1 - y"),
    ):
        page.goto(path)
        drawn = page.locator(dots).evaluate_all(
            f"dots => dots.map(dot => +dot.getAttribute('{axis}'))"
        )
        wanted = rows(modelled, f"select 68 * ({place}) from shots where {where} order by 1")
        assert sorted(drawn) == pytest.approx([metres for (metres,) in wanted], abs=0.01)


def test_by_keyboard_and_with_choices_that_fit(page):
    page.goto("/calculator")
    counter(page)
    page.get_by_role("button", name="Add an away shot").press("Enter")
    before = counter(page)[1]
    for _ in range(5):
        page.keyboard.press("ArrowLeft")
    assert counter(page)[1] > before
    page.get_by_label("Body part").select_option("head")
    page.get_by_label("Situation").select_option("penalty")
    assert counter(page)[1] > 0.6
    assert sorted(page.get_by_label("Body part").locator("option").all_inner_texts()) == [
        "Left foot",
        "Right foot",
    ]
    expect(page.locator(".dot")).to_contain_text("12.1 m")
    page.locator(".dot").press("Delete")
    assert counter(page) == [0, 0]


def test_a_garbled_address_is_explained(page):
    page.goto("/calculator#shots=home,9,oops")
    expect(page.get_by_role("alert")).to_contain_text("shots.0.x")
    assert "422" in page.complaints.pop()
    page.mouse.click(*at(page, 95, 34))
    assert counter(page)[0] > 0


def test_from_search_to_player_to_match_to_calculator(page, modelled):
    ((name,),) = rows(
        modelled,
        "select player from shots where player like 'Émile %' group by 1 order by count(*) desc limit 1",
    )
    page.goto("/")
    page.get_by_role("searchbox").fill(name.replace("É", "e"))
    page.keyboard.press("Enter")
    page.get_by_role("link", name=name).first.click()
    page.get_by_label("Body part").select_option("head")
    page.get_by_role("button", name="Show").click()
    page.wait_for_url("**body_part=head")
    tip, top = page.locator(".tip"), page.locator(".shot").last
    top.hover()
    expect(tip).to_contain_text(name)
    expect(tip).to_contain_text("Head ·")
    top.click()
    page.keyboard.press("ArrowRight")
    assert tip.locator("p").text_content() == page.locator(".shot").first.get_attribute(
        "aria-label"
    )
    tip.get_by_role("link").click()
    expect(page.locator(".cell.real")).to_have_count(1)
    xg = [float(text) for text in page.locator(".scoreboard b").all_inner_texts()]
    page.get_by_role("link", name="Open in the calculator").click()
    assert counter(page) == xg


def test_the_table_sorts(page):
    page.goto("/leagues/EPL/2020")
    for descending in (True, False):
        page.get_by_role("button", name="Over xPoints").click()
        cells = page.locator(".sortable td:nth-child(13)").all_inner_texts()
        shown = [float(text.split()[0].replace("−", "-")) for text in cells]
        assert len(shown) == 12 and shown == sorted(shown, reverse=descending)


@pytest.mark.parametrize(
    "page", [{"viewport": {"width": 360, "height": 740}, "has_touch": True}], indirect=True
)
def test_on_a_phone(page, modelled):
    ((match, team),) = rows(modelled, "select match_id, team_id from shots limit 1")
    for path in ("/", "/calculator", "/leagues/EPL/2020", f"/teams/{team}", f"/matches/{match}"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
    page.locator(".shot").last.tap()
    expect(page.locator(".tip")).to_contain_text("Understat")
    page.goto("/calculator")
    counter(page)
    page.touchscreen.tap(*at(page, 95, 34))
    assert counter(page)[0] > 0
