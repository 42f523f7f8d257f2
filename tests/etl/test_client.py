import gzip

import pytest
import requests
import responses

from etl.errors import OutageError, RequestError, Trouble
from etl.sources import client as module
from etl.sources.client import Client
from tests.helpers import HOLDING_PAGE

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
    return made


def get():
    return Client(BASE, 1).get("/getMatchData/1")


def test_it_says_who_it_is_and_sets_a_timeout(web):
    web.get(URL, body=gzip.compress(b"{}"), headers={"Content-Encoding": "gzip"})
    assert get() == b"{}"
    request = web.calls[0].request
    assert request.headers["User-Agent"].startswith("Shotbase/")
    assert request.headers["X-Requested-With"] == "XMLHttpRequest"
    assert request.req_kwargs["timeout"] == 10


def test_requests_are_paced(web, clock):
    web.get(URL, body="{}")
    client = Client(BASE, 0.5)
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
        ({"body": HOLDING_PAGE}, Trouble.DOWN, "Back after the weekend"),
        ({"status": 403, "body": "Go away"}, Trouble.REFUSING, "Go away"),
        ({"status": 404}, Trouble.CHANGED, "status 404"),
        (
            {"status": 302, "headers": {"Location": "https://other.test"}},
            Trouble.CHANGED,
            "other.test",
        ),
    ],
)
def test_lasting_faults_are_named_and_not_retried(web, reply, trouble, words):
    web.get(URL, **reply)
    with pytest.raises(RequestError, match=words) as caught:
        get()
    assert (caught.value.trouble, len(web.calls)) == (trouble, 1)


def test_the_size_limit_applies_after_decompression(web):
    web.get(URL, body=gzip.compress(bytes(20_000_000)), headers={"Content-Encoding": "gzip"})
    with pytest.raises(RequestError, match="over 16,000,000 bytes"):
        get()


@pytest.mark.parametrize(
    "rules", ["User-agent: *\nDisallow: /", "\ufeffUser-agent: shotbase\nDisallow: /*Data/"]
)
def test_robots_is_obeyed(web, rules):
    web.get(f"{BASE}/robots.txt", body=rules)
    client = Client(BASE, 1)
    client.read_robots()
    with pytest.raises(OutageError, match=r"support@understat\.com.*--ignore-robots"):
        client.get("/getMatchData/1")
    assert len(web.calls) == 1


def test_a_crawl_delay_slows_us_down(web, clock):
    web.get(f"{BASE}/robots.txt", body="User-agent: *\nCrawl-delay: 5")
    web.get(URL, body="{}")
    client = Client(BASE, 1)
    client.read_robots()
    client.get("/getMatchData/1")
    assert clock.now == 1005
