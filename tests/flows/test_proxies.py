import os
from urllib import request

import pytest

from flows.hosting import proxies

SOURCES = ["https://far.test/files", "https://near.test/files"]


@pytest.fixture
def environment(monkeypatch):
    monkeypatch.setattr(os, "environ", made := {})
    return made


def test_a_proxy_in_the_systems_settings_stays_in_use(environment, monkeypatch):
    """Python on macOS and Windows reads those settings only while no proxy variable is set."""
    system = {"https": "http://proxy.test:3128"}
    monkeypatch.setattr(proxies, "getproxies", lambda: request.getproxies_environment() or system)
    monkeypatch.setattr(proxies, "proxy_bypass", lambda host: host == "near.test")
    proxies.reach_our_server_directly(SOURCES)
    assert proxies.getproxies() == {"https": "http://proxy.test:3128", "no": "127.0.0.1,near.test"}


def test_the_users_own_exceptions_stay(environment):
    environment |= {"https_proxy": "http://proxy.test", "NO_PROXY": "work.test"}
    proxies.reach_our_server_directly(SOURCES)
    assert environment["no_proxy"] == "work.test,127.0.0.1"


def test_with_no_proxy_nothing_is_set(environment):
    proxies.reach_our_server_directly(SOURCES)
    assert request.getproxies_environment() == {}
