"""The Prefect server process that `prefect_api` starts: SOCKET_FD (brief | full) FOLDER."""

import asyncio
import gc
import socket
import sys
from pathlib import Path

from filelock import FileLock

from flows.hosting.lifeline import end_with_parent


def main(descriptor: str, mode: str, folder: str) -> None:
    end_with_parent()
    gc.disable()  # start-up makes many objects and little garbage
    import uvicorn
    from prefect.server.api.server import create_app

    _create_database(Path(folder))
    app = create_app(ephemeral=mode == "brief")
    gc.freeze()
    gc.enable()
    config = uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([socket.socket(fileno=int(descriptor))])


def _create_database(folder: Path) -> None:
    """A database whose first migration was cut short can never be opened, so it is begun again."""
    from prefect.server.database import provide_database_interface

    done = folder / "created"
    with FileLock(folder / "create.lock"):
        if not (done.exists() and (folder / "prefect.db").exists()):
            done.unlink(missing_ok=True)
            for leftover in folder.glob("prefect.db*"):
                leftover.unlink()
            asyncio.run(provide_database_interface().create_db())
            done.touch()


if __name__ == "__main__":
    main(*sys.argv[1:])
