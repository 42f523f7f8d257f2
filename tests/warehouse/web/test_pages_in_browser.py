import pytest
from playwright.sync_api import expect

from tests.browsing import assert_each_goal_is_reached_from_above, serving
from tests.helpers import cli, rows, value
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
        cells = page.locator(".sortable").first.locator("td:nth-child(14)").all_inner_texts()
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


def test_what_is_typed_while_a_page_still_loads_is_kept(page):
    held = []
    page.route("**/page.js", lambda route: held.append(route))
    with page.expect_request("**/page.js"):
        page.goto("/predict", wait_until="commit")
    page.get_by_label("Home").press_sequentially("Northby")
    held[0].continue_()
    page.wait_for_function("() => performance.getEntriesByType('navigation')[0].loadEventEnd > 0")
    assert page.get_by_label("Home").input_value() == "Northby"


def test_the_pointer_passes_through_a_tooltip_until_a_click_pins_it(page, modelled):
    page.set_viewport_size({"width": 1280, "height": 2000})
    page.goto(f"/teams/{value(modelled, 'select min(team_id) from teams')}?season=2020")
    assert_each_goal_is_reached_from_above(page)
    tip = page.locator(".tip").first
    page.mouse.down()
    page.mouse.up()
    wanted, box = tip.inner_text(), tip.get_by_role("link").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5, steps=15)
    assert tip.inner_text() == wanted
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()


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
    page.locator("#meetings .score").first.click()
    expect(page.locator("#shots")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="PNG").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_the_league_shows_the_race_and_what_is_at_stake_in_each_fixture(page, modelled):
    page.goto("/leagues/EPL/2021")
    fixtures = page.locator("#fixtures")
    expect(fixtures.locator(".stake").first).to_contain_text("with a win")
    assert set(fixtures.locator(".score").all_inner_texts()) == {"v"}
    page.locator("#race").scroll_into_view_if_needed()
    expect(page.locator("#race svg")).to_have_count(3)

    fixtures.locator(".stake").first.locator("xpath=preceding-sibling::tr[1]").get_by_role(
        "link"
    ).click()
    expect(page.locator("#form .result")).to_have_count(10)
    shown = [page.locator(part).inner_text() for part in ("#form", "#odds", "#stakes")]
    home, away = page.locator("h1 a").all_inner_texts()
    page.goto(f"/predict?home={home}&away={away}")
    expect(page.locator("#stakes table")).to_be_visible()
    assert [page.locator(part).inner_text() for part in ("#form", "#odds", "#stakes")] == shown


def test_a_player_has_rates_percentiles_and_finishing_and_a_match_its_line_ups(page, modelled):
    ((player_id, rate, percentile),) = rows(modelled, "select player_id, per_90, percentile from player_percentiles where season = 2020 and statistic = 'goals' order by per_90 desc limit 1")  # fmt: skip
    page.goto(f"/players/{player_id}?season=2020")
    expect(page.locator("#rates tr").first).to_contain_text(f"{rate:.2f}")
    expect(page.locator("#percentiles tr").first).to_contain_text(str(int(percentile)))
    finishing = value(
        modelled, f"select finishing from player_finishing where player_id = {player_id}"
    )
    expect(page.locator("#finishing")).to_contain_text(f"{finishing:.2f}")
    page.locator("#matches tbody a").first.click()
    expect(page.locator(f"#line-ups a[href^='/players/{player_id}?']")).to_be_visible()


@pytest.mark.parametrize(
    ("button", "figure", "cell"), [("Goals", "goals", 4), ("Assists", "assists", 6)]
)
def test_the_leading_players_are_the_best_by_the_chosen_figure(
    page, modelled, button, figure, cell
):
    page.goto("/leagues/EPL/2020")
    page.locator(".leaders").get_by_role("button", name=button).click()
    shown = page.locator(f".leaders tbody tr:visible td:nth-child({cell})").all_inner_texts()
    best = f"select sum({figure})::varchar from player_seasons where season = 2020 group by player_id order by sum({figure}) desc limit 15"
    assert shown == [count for (count,) in rows(modelled, best)]


@pytest.mark.parametrize("page", [{"viewport": {"width": 360, "height": 740}}], indirect=True)
def test_on_a_phone_the_chances_are_whole_and_a_box_says_that_it_scrolls(page):
    page.goto("/leagues/EPL/2021")
    table = page.locator(".positions")
    assert table.evaluate("table => table.offsetWidth <= table.parentNode.clientWidth")
    expect(table.get_by_text("Points now")).to_be_visible()
    expect(page.locator("#chances .more:visible")).to_have_text(["Scroll sideways for more →"])


def test_from_an_empty_home_through_a_run_to_the_pages(browser, home, big_site):
    with serving(home, "--today", big_site.today) as url, browser.new_page(base_url=url) as page:
        page.goto("/")
        expect(page.locator("main")).to_contain_text("There is no warehouse")
        cli(
            "run", "--base-url", big_site.url, "--rate", 0, "--leagues", "EPL", "--seasons", "2020-2021",
            "--today", big_site.today, home=home,
        )  # fmt: skip
        page.reload()
        page.get_by_role("link", name="2021/22").click()
        page.locator("#fixtures .score").first.click()
        expect(page.locator("#odds")).to_contain_text("Asian handicap")
