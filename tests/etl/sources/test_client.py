import gzip

import pytest
import requests
import responses

from etl.errors import FailureKind, OutageError, RequestError
from etl.sources import http as module
from etl.sources import site_client
from etl.sources.downloads import Downloader
from etl.sources.site_client import SiteClient
from tests.helpers import HOLDING_PAGE
from warehouse.progress import silent

BASE = "https://source.test"
URL = f"{BASE}/getMatchData/1"


@pytest.fixture
def web():
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        yield mock


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    class Clock:
        now = 1000.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    monkeypatch.setattr(module, "time", made := Clock())
    monkeypatch.setattr(site_client, "time", made)
    return made


def get():
    return SiteClient(BASE, 1).get("/getMatchData/1")


def test_it_says_who_it_is_and_sets_a_timeout(web):
    web.get(URL, body=gzip.compress(b"{}"), headers={"Content-Encoding": "gzip"})
    assert get() == b"{}"
    request = web.calls[0].request
    assert request.headers["User-Agent"].startswith("Shotbase/")
    assert request.headers["X-Requested-With"] == "XMLHttpRequest"
    assert request.req_kwargs["timeout"] == 10


def test_requests_are_paced(web, clock):
    web.get(URL, body="{}")
    client = SiteClient(BASE, 0.5)
    for _ in range(4):
        client.get("/getMatchData/1")
    assert clock.now == 1006


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 429},
        {"status": 503},
        {"body": requests.ConnectionError("reset")},
        {"body": requests.ReadTimeout()},
        {"body": "{", "headers": {"Content-Length": "100"}},
    ],
)
def test_passing_faults_are_retried(web, fault):
    web.get(URL, **fault)
    web.get(URL, body="{}")
    assert get() == b"{}"


def test_retries_are_bounded(web):
    web.get(URL, status=503)
    with pytest.raises(RequestError, match="status 503"):
        get()
    assert len(web.calls) == 6


def test_a_stalled_site_is_given_up_within_a_minute(web, clock):
    def stall(request):
        clock.now += module.TIMEOUT_S
        raise requests.ReadTimeout

    web.add_callback("GET", URL, stall)
    with pytest.raises(RequestError, match="no reply within 10 seconds"):
        get()
    assert clock.now < 1060


def test_retry_after_is_honoured(web, clock):
    web.get(URL, status=429, headers={"Retry-After": "17"})
    web.get(URL, body="{}")
    get()
    assert clock.now == 1017


def test_a_long_retry_after_ends_the_run(web):
    web.get(URL, status=429, headers={"Retry-After": "3600"})
    with pytest.raises(OutageError, match="3600 seconds"):
        get()
    assert len(web.calls) == 1


@pytest.mark.parametrize(
    ("reply", "trouble", "words"),
    [
        ({"body": HOLDING_PAGE}, FailureKind.DOWN, "Back after the weekend"),
        ({"status": 403, "body": "Go away"}, FailureKind.REFUSING, "Go away"),
        ({"body": "<html><script>go()</script></html>"}, FailureKind.DOWN, "with only a script"),
        (
            {"status": 301, "headers": {"Location": "http://source.test/x"}},
            FailureKind.CHANGED,
            "a redirect",
        ),
        ({"status": 404}, FailureKind.CHANGED, "status 404"),
        (
            {"status": 302, "headers": {"Location": "https://other.test"}},
            FailureKind.CHANGED,
            "other.test",
        ),
    ],
)
def test_lasting_faults_are_named_and_not_retried(web, reply, trouble, words):
    web.get(URL, **reply)
    with pytest.raises(RequestError, match=words) as caught:
        get()
    assert (caught.value.kind, len(web.calls)) == (trouble, 1)


def test_the_size_limit_applies_after_decompression(web):
    web.get(URL, body=gzip.compress(bytes(20_000_000)), headers={"Content-Encoding": "gzip"})
    with pytest.raises(RequestError, match="over 16,000,000 bytes"):
        get()


@pytest.mark.parametrize(
    "rules", ["User-agent: *\nDisallow: /", "\ufeffUser-agent: shotbase\nDisallow: /*Data/"]
)
def test_robots_is_obeyed(web, rules):
    web.get(f"{BASE}/robots.txt", body=rules)
    client = SiteClient(BASE, 1)
    client.read_robots([])
    with pytest.raises(OutageError, match=r"support@understat\.com.*--ignore-robots"):
        client.get("/getMatchData/1")
    assert len(web.calls) == 1


def test_a_crawl_delay_slows_us_down(web, clock):
    web.get(f"{BASE}/robots.txt", body="User-agent: *\nCrawl-delay: 5")
    web.get(URL, body="{}")
    client = SiteClient(BASE, 1)
    client.read_robots([])
    client.get("/getMatchData/1")
    assert clock.now == 1005


def test_redirects_on_the_same_host_are_followed_at_the_usual_pace(web, clock):
    for path in ("/robots.txt", "/getMatchData/1"):
        web.get(BASE + path, status=301, headers={"Location": f"/v2{path}"})
    web.get(f"{BASE}/v2/robots.txt", body="User-agent: *\nDisallow: /v2/getLeagueData")
    web.get(f"{BASE}/v2/getMatchData/1", body="{}")
    web.get(f"{BASE}/getLeagueData", status=302, headers={"Location": "/v2/getLeagueData"})
    client = SiteClient(BASE, 1)
    client.read_robots([])
    assert (client.get("/getMatchData/1"), clock.now) == (b"{}", 1003)
    with pytest.raises(OutageError, match="disallows /v2/getLeagueData"):
        client.get("/getLeagueData")


def test_five_redirects_are_the_most(web):
    web.get(URL, status=302, headers={"Location": URL})
    with pytest.raises(RequestError, match="more than 5 redirects"):
        get()
    assert len(web.calls) == 6


def test_cookies_are_sent_back(web):
    web.get(URL, status=302, headers={"Location": URL, "Set-Cookie": "visit=ok; Path=/"})
    web.get(URL, body="{}")
    assert get() == b"{}" and web.calls[1].request.headers["Cookie"] == "visit=ok"


def test_a_download_may_move_to_another_host_without_our_credentials_or_cookies(web):
    moved = {"Location": "https://files.test/a?sign=1", "Set-Cookie": "visit=ok"}
    web.get("https://me:pw@source.test/a", status=302, headers=moved)
    web.get("https://files.test/a", status=503)
    web.get("https://files.test/a", body="rows")
    assert Downloader("https://me:pw@source.test").download("a", silent) == b"rows"
    assert not {"Authorization", "Cookie"} & {*web.calls[-1].request.headers}


def test_a_retry_starts_again_from_the_releases_address(web):
    for signature, reply in enumerate(({"status": 503}, {"status": 403}, {"body": "rows"})):
        web.get(f"{BASE}/a", status=302, headers={"Location": f"https://files.test/{signature}"})
        web.get(f"https://files.test/{signature}", **reply)
    assert Downloader(BASE).download("a") == b"rows" and len(web.calls) == 6


def test_a_download_is_not_led_into_this_machine_or_past_its_limit(web):
    web.get(f"{BASE}/a", status=302, headers={"Location": "https://localhost/a"})
    web.get(f"{BASE}/b", body="x", headers={"Content-Length": str(10**9)})
    for name, words in (("a", "a redirect to"), ("b", "over 200,000,000 bytes")):
        with pytest.raises(RequestError, match=words):
            Downloader(BASE).download(name, silent)


def test_downloads_from_a_host_that_is_down_soon_give_up(web, clock):
    web.get(f"{BASE}/a", status=503)
    downloader = Downloader(BASE)
    for _ in range(5):
        with pytest.raises(RequestError, match="503"):
            downloader.download("a", silent)
    assert clock.now < 1030
