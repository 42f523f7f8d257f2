"""Refuses any connection beyond loopback. conftest.py loads it, here and in every child process."""

import ipaddress
import sys


def is_local(host):
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host in (None, "", "localhost", b"localhost", b"127.0.0.1")
    return address.is_loopback or address.is_unspecified


def refuse_outside(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if not is_local(host):
        raise RuntimeError(f"a test tried to reach {host}")


sys.addaudithook(refuse_outside)
