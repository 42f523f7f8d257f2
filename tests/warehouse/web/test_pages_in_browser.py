import pytest
from playwright.sync_api import expect

from tests.helpers import rows, value
from tests.warehouse.web.test_calculator_in_browser import at, counter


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
        cells = page.locator(".sortable").first.locator("td:nth-child(13)").all_inner_texts()
        shown = [float(text.split()[0].replace("−", "-")) for text in cells]
        assert len(shown) == 12 and shown == sorted(shown, reverse=descending)


@pytest.mark.parametrize(
    "page", [{"viewport": {"width": 360, "height": 740}, "has_touch": True}], indirect=True
)
def test_on_a_phone(page, modelled):
    ((match, team),) = rows(modelled, "select match_id, team_id from shots limit 1")
    for path in (
        "/",
        "/calculator",
        "/leagues/EPL/2021",
        "/predict",
        f"/teams/{team}",
        f"/matches/{match}",
    ):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
    page.locator(".shot").last.tap()
    expect(page.locator(".tip")).to_contain_text("Understat")
    page.goto("/leagues/EPL/2020")
    for seen in (".fixtures .day", ".fixtures .chances", "th:has-text('Played')"):
        expect(page.locator(seen).first).to_be_visible()
    page.goto("/calculator")
    counter(page)
    page.touchscreen.tap(*at(page, 95, 34))
    assert counter(page)[0] > 0


def test_back_restores_the_menus_and_the_sort_and_filters_follow_to_a_player(page, modelled):
    page.goto(f"/teams/{value(modelled, 'select min(team_id) from teams')}?season=2020/21")
    for part in ("head", "left_foot"):
        page.get_by_label("Body part").select_option(part)
        page.get_by_role("button", name="Show").click()
        page.wait_for_url(f"**body_part={part}")
    page.go_back()
    expect(page.get_by_label("Body part")).to_have_value("head")
    players = page.locator(".sortable").first
    players.get_by_role("button", name="Player").click()
    order = players.locator("a").all_inner_texts()
    players.locator("a").first.click()
    page.wait_for_url("**/players/**")
    expect(page.get_by_label("Body part")).to_have_value("head")
    page.go_back()
    expect(players.locator("a")).to_have_text(order)


def test_the_way_to_a_tooltips_link_does_not_change_it(page, modelled):
    page.set_viewport_size({"width": 1280, "height": 2000})
    page.goto(f"/teams/{value(modelled, 'select min(team_id) from teams')}?season=all")
    shots, link = page.locator(".shot-map").first.locator(".shot"), page.locator(".tip a").first
    for place in (-1, -5, -9):
        page.mouse.move(0, 0)
        expect(link).to_be_hidden()
        shots.nth(shots.count() + place).hover(force=True)
        expect(link).to_be_visible()
        wanted, box = link.get_attribute("href"), link.bounding_box()
        page.mouse.move(box["x"] + 5, box["y"] + 5, steps=15)
        page.wait_for_timeout(400)
        assert link.is_visible() and link.get_attribute("href") == wanted


def test_the_seasons_chances_any_two_clubs_and_a_chart_to_download(page, modelled):
    page.goto("/leagues/EPL/2021")
    expect(page.locator(".places .cell")).to_have_count(144)
    page.goto("/leagues/EPL/2020")
    page.get_by_label("As of").fill("2021-01-01")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("#chances")).to_contain_text("Dec 2020")
    ((home, away),) = rows(
        modelled,
        "select home_team, away_team from matches where season = 2021 and is_played limit 1",
    )
    page.get_by_role("link", name="Predict").click()
    page.get_by_label("Home").fill(home)
    page.get_by_label("Away").fill(away.lower())
    page.get_by_role("button", name="Show").click()
    page.locator(".fixtures .score").first.click()
    expect(page.locator("#shots")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="PNG").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
