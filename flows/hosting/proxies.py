"""Keeping requests to our own Prefect server away from the user's proxy."""

import os
from collections.abc import Iterable
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


def reach_our_server_directly(source_urls: Iterable[str]) -> None:
    """Add this machine to `no_proxy`, and leave the route to each source as it was.

    On macOS and Windows, Python reads the system's proxy settings only if no proxy variable is
    set, and `no_proxy` counts as one. So those settings are copied into variables as well.
    """
    proxies = getproxies()
    direct_hosts = proxies.pop("no", "").split(",")
    if not proxies or direct_hosts == ["*"]:
        return
    hosts = [urlsplit(url).hostname or "" for url in source_urls]
    direct_hosts += ["127.0.0.1", *filter(proxy_bypass, hosts)]
    for scheme, proxy in proxies.items():
        os.environ[f"{scheme}_proxy"] = proxy
    os.environ["no_proxy"] = ",".join(dict.fromkeys(filter(None, direct_hosts)))
