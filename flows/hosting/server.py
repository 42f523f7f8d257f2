"""The Prefect server process that `local_server` starts: SOCKET_FD (brief | full)."""

import gc
import socket
import sys

from flows.hosting import history
from flows.hosting.lifeline import end_with_parent


def main(descriptor: str, mode: str) -> None:
    end_with_parent()
    gc.disable()  # start-up makes many objects and little garbage
    import uvicorn
    from prefect.server.api.server import create_app
    from starlette.middleware.trustedhost import TrustedHostMiddleware

    history.prepare(is_brief=mode == "brief")
    app = create_app(ephemeral=mode == "brief")
    gc.freeze()
    gc.enable()
    # Or a page elsewhere could point its own name at this machine.
    guarded = TrustedHostMiddleware(app, allowed_hosts=["127.0.0.1", "localhost"])
    config = uvicorn.Config(guarded, log_level="error", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([socket.socket(fileno=int(descriptor))])


if __name__ == "__main__":
    main(*sys.argv[1:])
