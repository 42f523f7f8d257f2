"""The Prefect server process that `local_server` starts.

Its arguments are a port, and then `brief` (for one command) or `full` (with the UI and schedules).
"""

import os
import socket
import sys

from flows.hosting import history
from flows.hosting.lifeline import end_if_deleted, end_with_parent
from warehouse.resources import collect_garbage_rarely


def main(port: str, mode: str) -> None:
    end_with_parent()
    listener = _listen(int(port))
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    print(origin, flush=True)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # the parent reads only that one line
    os.environ["PREFECT_SERVER_CORS_ALLOWED_ORIGINS"] = origin
    collect_garbage_rarely()
    import uvicorn
    from prefect.server.api.server import create_app
    from starlette.middleware.trustedhost import TrustedHostMiddleware

    history.prepare(is_brief=mode == "brief")
    # The user may delete the folder between runs. The scheduler then starts a new server.
    end_if_deleted(history.DATABASE.absolute())
    app = create_app(ephemeral=mode == "brief")
    # Without this, a web page could reach the server by pointing its own name at this machine.
    guarded = TrustedHostMiddleware(app, allowed_hosts=["127.0.0.1", "localhost"])
    config = uvicorn.Config(guarded, log_level="error", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    """Listen on this port of loopback, or on any free one if it is taken."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError:
        listener = socket.create_server(("127.0.0.1", 0))
    # Connections inherit this. Without it, each reply on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


if __name__ == "__main__":
    main(*sys.argv[1:])
