"""A live server and a real browser. A conftest imports the fixtures, and gives them a `url`."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import start

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
expect.set_options(timeout=20_000)


@contextmanager
def serving(home, *options):
    with start("web", "--port", 0, *options, home=home, stderr=None) as server:
        try:
            yield server.stdout.readline().split()[3]
        finally:
            server.terminate()


def address(page):
    """The page's address. `page.url` learns of a change by a script only a moment later."""
    return page.evaluate("location.href")


def assert_each_goal_is_reached_from_above(page):
    """Move the mouse down from the button Show to each of some goals on the first map."""
    button, shot_map = (
        page.get_by_role("button", name="Show").bounding_box(),
        page.locator(".shot-map").first,
    )
    goals = shot_map.locator(".shot.goal").all()
    centres = [
        (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for box in (goal.bounding_box() for goal in goals)
    ]
    alone = [pair for pair in zip(goals, centres, strict=True) if centres.count(pair[1]) == 1]
    assert len(alone) >= 8
    for goal, centre in alone[:12]:
        page.mouse.move(button["x"], button["y"])
        page.mouse.move(*centre, steps=25)
        assert shot_map.locator(".tip p").text_content() == goal.get_attribute("aria-label")


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no browser: install chromium, or set CHROMIUM")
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
