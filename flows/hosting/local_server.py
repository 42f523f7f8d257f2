"""Starting and stopping a Prefect server of our own, which only this user can talk to.

Prefect's temporary server never fires schedules, loses task records, hangs on Ctrl-C, outlives
SIGTERM and lets anyone in.
"""

import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

import requests

from flows import system
from flows.hosting.history import DATABASE, KEPT_FOR
from flows.runs.failures import RunError

START_TIMEOUT_S = 180
_LOW_DISK_BYTES = 20_000_000
_USERS_SETTINGS = ("PREFECT_SERVER_SERVICES_", "PREFECT_SERVER_ANALYTICS_")
"""The only ones that reach the server. Others could point it at the user's own database."""


@cache
def secret() -> str:
    """Return the server's user name and password. They are new for each process."""
    return f"shotbase:{secrets.token_urlsafe(24)}"


class LocalServer:
    def __init__(self, folder: Path, ui_port: int | None) -> None:
        """Start the server. Only with `ui_port` does it serve the UI and fire schedules."""
        folder.mkdir(parents=True, exist_ok=True)
        system.make_private(folder)  # its database holds deployments, which can carry shell steps
        mode = "brief" if ui_port is None else "full"
        self._folder, self._log = folder, folder / f"{mode}-server.log"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "flows.hosting.server", str(ui_port or 0), mode],
                cwd=folder,
                env=self._environment(mode),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                **system.out_of_reach_of_ctrl_c(),  # it stays up long enough to record the crash
            )

    @cached_property
    def origin(self) -> str:
        """The server's address, which it prints as soon as it is listening."""
        assert self._process.stdout
        address: str = self._process.stdout.readline().decode().strip()
        if not address:
            raise self.failure("did not start")
        return address

    def _environment(self, mode: str) -> dict[str, str]:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name.startswith(_USERS_SETTINGS) or not name.upper().startswith("PREFECT_")
        }
        defaults = {
            "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
            "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
            "PREFECT_SERVER_SERVICES_DB_VACUUM_RETENTION_PERIOD": f"P{KEPT_FOR.days}D",
        }
        return defaults | inherited | {
            "PREFECT_HOME": str(self._folder),
            # Relative, because a ? or % in the home's path would mean something in an address.
            "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{DATABASE}",
            "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "false",
            "PREFECT_SERVER_API_AUTH_STRING": secret(),
            "PYTHONUTF8": "1",  # for its log
            "PREFECT_UI_STATIC_DIRECTORY": str(self._folder / "ui"),
            "PREFECT_UI_API_URL": "/api",
            "PREFECT_API_BLOCKS_REGISTER_ON_START": str(mode == "full"),
        }  # fmt: skip

    def wait_until_up(self) -> None:
        deadline = time.monotonic() + START_TIMEOUT_S
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(requests.RequestException):
                # The socket is already listening, so this waits for the server.
                requests.get(f"{self.origin}/api/health", timeout=START_TIMEOUT_S)
                return
            time.sleep(0.1)
        raise self.failure("did not start")

    def failure(self, what: str) -> RunError:
        """Return an error that gives the likely cause. `what` is such as `did not start`."""
        if not self._log.exists():
            return RunError(f"The local Prefect server {what}, since {self._folder} was deleted.")
        if shutil.disk_usage(self._folder).free < _LOW_DISK_BYTES:
            return RunError(
                f"The disk that holds {self._folder} is full, so the local Prefect server {what}. "
                "Free some disk space and run the command again."
            )
        lines = self._log.read_text(encoding="utf-8", errors="replace").splitlines()
        cause = next((line for line in reversed(lines) if "Error: " in line), "it gave no cause")
        return RunError(
            f"The local Prefect server {what} ({cause.strip():.200}). Check that the disk has "
            f"room. {self._folder} holds only Prefect's history and log, and can be deleted."
        )

    def stop(self) -> None:
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(3)
        self._process.kill()
        self._process.communicate()
