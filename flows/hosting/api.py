"""Gives flows a Prefect API: the user's if one is set, else a server that lives as long as we do.

Prefect's own temporary server never fires schedules, loses task records, hangs on Ctrl-C and
outlives SIGTERM.
"""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.request import getproxies

import requests

from flows.runs.failures import RunError, is_interruption
from warehouse.home import Home

START_TIMEOUT_S = 180
_BEFORE_IMPORT = {
    "DO_NOT_TRACK": "1",
    # We print causes ourselves. Prefect's logs, tracebacks included, still reach its UI.
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
}
_NO_TELEMETRY = {
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}


def set_quiet_defaults() -> None:
    """Call this before anything imports Prefect."""
    for name, value in _BEFORE_IMPORT.items():
        os.environ.setdefault(name, value)


@contextmanager
def prefect_api(
    home: Home, *, ui_port: int | None = None, meanwhile: Callable[[], object] = lambda: None
) -> Iterator[str]:
    """Yields the UI's address. With `ui_port`, a server of ours serves it and fires schedules."""
    set_quiet_defaults()
    import prefect.settings

    settings = prefect.settings.get_current_settings()
    chosen = settings.to_environment_variables(exclude_unset=True)
    # Prefect stores each failure, by default in the user's own folder.
    ours = _NO_TELEMETRY | {"PREFECT_RESULTS_LOCAL_STORAGE_PATH": str(home.prefect / "failures")}
    updates = {name: value for name, value in ours.items() if name not in chosen}
    with ExitStack() as stack:
        if not settings.api.url:
            origin, server = stack.enter_context(_server(home, ui_port, chosen | updates))
            updates["PREFECT_API_URL"] = f"{origin}/api"
            # Our own server is never behind a proxy.
            os.environ["no_proxy"] = f"127.0.0.1,{getproxies().get('no', '')}"
        by_setting = {getattr(prefect.settings, name): value for name, value in updates.items()}
        stack.enter_context(prefect.settings.temporary_settings(by_setting))
        if settings.api.url:
            origin = settings.ui_url or settings.api.url
            _check_reachable(settings.api.url)
        else:
            meanwhile()
            _wait_until_up(origin, server, home)
        try:
            yield origin
        except BaseException as error:
            _send_last_records(1 if is_interruption(error) else 10)
            raise
        _send_last_records(10)


def _check_reachable(url: str) -> None:
    from prefect.client.orchestration import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise RunError(
                f"Your Prefect server at {url} does not answer ({error}). Start it, or unset "
                "PREFECT_API_URL to let Shotbase start its own."
            )


def _send_last_records(timeout_s: float) -> None:
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    for worker in (EventsWorker, APILogWorker):
        with suppress(TimeoutError):
            worker.drain_all(timeout=timeout_s)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError:
        return socket.create_server(("127.0.0.1", 0))


@contextmanager
def _server(
    home: Home, ui_port: int | None, chosen: dict[str, str]
) -> Iterator[tuple[str, "subprocess.Popen[bytes]"]]:
    home.prefect.mkdir(parents=True, exist_ok=True)
    with _listen(ui_port or 0) as listener, _log_file(home).open("wb") as log:
        origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
        ours = {
            "PREFECT_HOME": str(home.prefect),
            "PREFECT_UI_STATIC_DIRECTORY": str(home.prefect / "ui"),
            "PREFECT_UI_API_URL": "/api",
            "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": origin,
            "PREFECT_API_BLOCKS_REGISTER_ON_START": "false" if ui_port is None else "true",
        }
        mode = "brief" if ui_port is None else "full"
        server = subprocess.Popen(
            # -P, or a folder named `flows` in the user's working directory would be run instead.
            [
                sys.executable,
                "-P",
                "-m",
                "flows.hosting.server",
                str(listener.fileno()),
                mode,
                home.prefect,
            ],
            env=ours | dict(os.environ) | chosen,
            pass_fds=[listener.fileno()],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Ctrl-C must leave it up long enough to record the crash
        )
    try:
        yield origin, server
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(3)
        server.kill()
        server.communicate()


def _log_file(home: Home) -> Path:
    return home.prefect / "server.log"


def _wait_until_up(origin: str, server: "subprocess.Popen[bytes]", home: Home) -> None:
    deadline = time.monotonic() + START_TIMEOUT_S
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(requests.RequestException):
            # The socket is already listening, so this waits for the server.
            requests.get(f"{origin}/api/health", timeout=START_TIMEOUT_S)
            return
        time.sleep(0.1)
    last_words = _log_file(home).read_text(errors="replace").strip().splitlines()[-3:]
    raise RunError(
        f"The local Prefect server did not start: {' '.join(last_words) or 'it left no log'}. "
        f"Check for a full disk. {home.prefect} holds only Prefect's history, and can be deleted."
    )
