"""The Prefect server process that `local_server` starts: SOCKET_FD (brief | full)."""

import socket
import sys

from flows.hosting import history
from flows.hosting.lifeline import end_if_deleted, end_with_parent
from warehouse.resources import collect_garbage_rarely


def main(descriptor: str, mode: str) -> None:
    end_with_parent()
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
    uvicorn.Server(config).run([socket.socket(fileno=int(descriptor))])


if __name__ == "__main__":
    main(*sys.argv[1:])
