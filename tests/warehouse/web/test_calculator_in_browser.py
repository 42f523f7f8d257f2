import pytest
from playwright.sync_api import expect

from tests.browsing import address
from tests.helpers import rows, value

on_a_phone = pytest.mark.parametrize(
    "page",
    [{"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}],
    indirect=True,
)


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
    expect(page.locator("#list tbody tr").first).to_contain_text("21.0 m20°")
    expect(page.locator(".dot .value")).to_have_text([f"{far:.2f}", f"{away:.2f}"])

    page.mouse.move(*at(page, 84, 34))
    page.mouse.down()
    page.mouse.move(*at(page, 99, 32), steps=8)
    page.mouse.up()
    near, _ = counter(page)
    assert near > 3 * far

    shared = address(page)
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
    expect(page.locator("#list tbody tr")).to_contain_text(["17.6 m"])


def test_the_attackers_left_is_drawn_on_their_left(page, modelled):
    page.goto("/calculator")
    counter(page)
    page.mouse.click(*at(page, 90, 17))
    page.mouse.click(*at(page, 15, 17))
    counter(page)
    assert [shot.split(",")[2] for shot in address(page).split("~")] == ["0.744", "0.256"]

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
        wanted = rows(modelled, f"select y_m({place}) from shots where {where} order by 1")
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
    expect(page.locator("#label")).to_contain_text("11.0 m")
    page.locator(".dot").press("Delete")
    assert counter(page) == [0, 0]


def test_a_garbled_address_is_explained(page):
    page.goto("/calculator#shots=home,9,oops")
    expect(page.get_by_role("alert")).to_contain_text("cut short or changed")
    page.mouse.click(*at(page, 95, 34))
    assert counter(page)[0] > 0


def opened(page, fragment=""):
    page.goto(f"/calculator{fragment}")
    return counter(page)


def listed(page):
    counter(page)
    return page.locator("#list tbody tr").all_inner_texts()


def test_skipping_to_the_content_keeps_the_shots(page):
    opened(page)
    page.mouse.click(*at(page, 90, 34))
    counter(page)
    page.reload()
    counter(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    assert len(listed(page)) == 1


@on_a_phone
def test_scrolling_and_pinching_add_no_shot(page):
    opened(page)
    x, y = at(page, 50, 50)
    touch = page.context.new_cdp_session(page)
    for fingers in (2, 1):
        for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
            points = [{"x": x + 60 * n, "y": y - 12 * step, "id": n} for n in range(fingers)]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("() => scrollY > 0")
    assert listed(page) == []


@on_a_phone
def test_five_shots_near_one_goal_can_be_read_and_picked(page):
    opened(page)
    places = [(94, 34), (99, 34), (94, 29), (94, 39), (89, 34)]
    for place in places:
        page.touchscreen.tap(*at(page, *place))
    assert len(listed(page)) == 5
    boxes = [text.bounding_box() for text in page.locator("#dots text:visible").all()]
    assert len(boxes) == 5 and len({(round(b["x"] / 10), round(b["y"] / 10)) for b in boxes}) == 5
    for number, place in enumerate(places, 1):
        page.touchscreen.tap(*at(page, *place))
        expect(page.locator("#editor h2")).to_have_text(f"Shot {number}")


def test_a_real_match_is_named_takes_a_rebound_in_its_place_and_is_reset(page, modelled):
    ((match, minute, side, player, team),) = rows(
        modelled, "select match_id, minute, side, player, team from shots order by shot_id limit 1"
    )
    totals, before = opened(page, f"#match={match}"), listed(page)
    assert player in before[0] and team in before[0] and f"\t{minute + 1}\t" in before[0]
    assert sum("Goal ·" in row for row in before) == value(
        modelled, f"select count(*) from shots where match_id = {match} and result = 'goal'"
    )
    page.get_by_label("Preceding action").select_option("rebound")
    page.get_by_label("Minute").fill(str(minute + 1))
    page.mouse.click(*at(page, 75 if side == "home" else 30, 3))
    added = listed(page)[
        value(
            modelled, f"select count(*) from shots where match_id = {match} and minute <= {minute}"
        )
    ]
    assert "Rebound" in added and f"\t{minute + 1}\t" in added
    page.get_by_role("button", name="Reset to the match").click()
    expect(page.locator(".dot")).to_have_count(len(before))
    assert counter(page) == totals


def test_a_penalty_and_back_undo_escape_and_free_kicks(page):
    opened(page)
    for _ in range(2):
        page.get_by_role("button", name="Add a home shot").click()
    assert len({dot.get_attribute("transform") for dot in page.locator(".dot").all()}) == 2
    page.get_by_label("Body part").select_option("head")
    before = listed(page)
    for situation in ("penalty", "direct_freekick", "open_play"):
        page.get_by_label("Situation").select_option(situation)
        assert (
            situation != "direct_freekick"
            or float(address(page).split("~")[1].split(",")[1]) < 0.83
        )
    assert listed(page) == before
    page.get_by_role("button", name="Clear all").click()
    page.get_by_role("button", name="Undo").click()
    assert listed(page) == before
    page.locator(".dot").first.focus()
    page.keyboard.press("Escape")
    expect(page.locator("#editor h2")).to_have_text("Next shot")
    assert sum(int(text[:-1]) for text in page.locator(".chances span").all_inner_texts()) == 100


def test_a_server_that_hangs_gives_a_warning_and_loses_no_shot(page):
    opened(page)
    page.route("**/api/score", lambda route: None)
    page.mouse.click(*at(page, 90, 34))
    page.mouse.click(*at(page, 15, 34))
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.reload()
    expect(page.locator(".dot")).to_have_count(2)
    page.unroute_all(behavior="ignoreErrors")
    page.complaints.clear()


def test_a_shot_on_the_drawn_spot_is_from_where_penalties_are(page):
    page.goto("/calculator")
    page.mouse.click(*at(page, 94, 34))
    expect(page.locator("#label")).to_contain_text("11.0 m · 37°")
    assert "home,0.885,0.5," in address(page)
    page.goto("/calculator#shots=away,0.83,0.789,open_play,right_foot,pass,10,missed_shots,")
    expect(page.locator(".dot.away")).to_have_attribute("transform", "translate(16.5,54.16)")
    assert "away,0.83,0.789," in address(page)
