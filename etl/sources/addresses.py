"""What an address may be. It imports little, because the options are checked with it."""

import ipaddress
from urllib.parse import urlsplit


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def is_safe_redirect(old: str, new: str) -> bool:
    """Whether a redirect keeps any encryption, and stays on this machine or off it."""
    return (
        is_web_address(new)
        and (urlsplit(old).scheme, urlsplit(new).scheme) != ("https", "http")
        and is_loopback(new) == is_loopback(old)
    )
