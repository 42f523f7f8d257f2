import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import start

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def url(modelled, big_site):
    with start("web", "--port", 0, "--today", big_site.today, home=modelled, stderr=None) as server:
        try:
            yield server.stdout.readline().split()[3]
        finally:
            server.terminate()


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
