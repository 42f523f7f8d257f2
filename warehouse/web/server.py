"""Serves the app on loopback."""

import socket
from contextlib import suppress
from datetime import date

import uvicorn

from warehouse.errors import WarehouseError
from warehouse.home import HomeFolder
from warehouse.web.app import create_app


def serve(home: HomeFolder, port: int, today: date | None = None) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise WarehouseError(
            f"Port {port} cannot be used ({error}). Choose another --port."
        ) from None
    # Connections inherit this. Without it, each reply on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        create_app(home, today), log_level="warning", timeout_graceful_shutdown=2
    )
    print(
        f"Shotbase is at http://127.0.0.1:{listener.getsockname()[1]} (Ctrl-C stops it)", flush=True
    )
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
