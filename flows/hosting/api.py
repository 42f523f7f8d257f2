"""Gives flows a Prefect API: the user's if one is set, else a server that ends when we do."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from flows.hosting.local_server import LocalServer, secret
from flows.hosting.proxies import reach_our_server_directly
from flows.runs.failures import RunError, is_interruption
from warehouse.home import HomeFolder

_BEFORE_IMPORT = {
    "DO_NOT_TRACK": "1",
    # We print causes ourselves. Prefect's logs, tracebacks included, still reach its UI.
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
}
_NO_TELEMETRY = {
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}


class ApiError(RunError):
    """Prefect's server does not answer, or answers with errors."""


@dataclass(frozen=True)
class Api:
    ui_url: str
    secret: str | None
    """What our own server asks for. None for the user's server."""


def set_quiet_defaults() -> None:
    """Call this before anything imports Prefect."""
    for name, value in _BEFORE_IMPORT.items():
        os.environ.setdefault(name, value)


@contextmanager
def prefect_api(
    home: HomeFolder,
    source_urls: Iterable[str] = (),
    *,
    ui_port: int | None = None,
    while_starting: Callable[[], object] = lambda: None,
) -> Iterator[Api]:
    """Point Prefect at an API for the block.

    With `ui_port`, a server of ours also serves the UI and fires schedules. Such a server takes
    seconds to start, and `while_starting` is called meanwhile.
    """
    set_quiet_defaults()
    with ExitStack() as stack:

        def start() -> LocalServer:
            started = LocalServer(home.prefect, ui_port)
            stack.callback(started.stop)
            return started

        # Finding out that the user has no server takes a second, in which ours can be starting.
        probably_needs_ours = "prefect" not in sys.modules and not os.environ.get("PREFECT_API_URL")
        server = start() if probably_needs_ours else None
        import prefect.settings

        settings = prefect.settings.get_current_settings()
        set_by_user = settings.to_environment_variables(exclude_unset=True)
        # Prefect stores each failure, by default in the user's own folder.
        ours = _NO_TELEMETRY | {
            "PREFECT_RESULTS_LOCAL_STORAGE_PATH": str(home.prefect / "failures")
        }
        updates = {name: value for name, value in ours.items() if name not in set_by_user}
        if settings.api.url:
            stack.close()  # which stops ours, if it was started
            server, api = None, Api(settings.ui_url or settings.api.url, None)
        else:
            server = server or start()
            api = Api(server.origin, secret())
            updates |= {
                "PREFECT_API_URL": f"{server.origin}/api",
                "PREFECT_API_AUTH_STRING": secret(),
            }
            # If our server has died, Prefect's usual retries would hold up a new one for minutes.
            updates["PREFECT_CLIENT_MAX_RETRIES"] = "2"
            reach_our_server_directly(source_urls)
        by_setting = {getattr(prefect.settings, name): value for name, value in updates.items()}
        stack.enter_context(prefect.settings.temporary_settings(by_setting))
        if server:
            while_starting()
            server.wait_until_up()
        else:
            _check_reachable(settings.api.url)
        try:
            yield api
        except BaseException as error:
            is_api_failure = _is_api_failure(error)
            _send_last_records(1 if is_api_failure or is_interruption(error) else 10)
            if not is_api_failure:
                raise
            failure = server.failure("failed") if server else _unreachable(settings.api.url, error)
            raise ApiError(str(failure)) from None
        _send_last_records(10)


def _is_api_failure(error: BaseException | None) -> bool:
    """Whether the error came from Prefect's server.

    Only Prefect speaks through httpx. It wraps some of those errors in others.
    """
    while isinstance(error, Exception):
        if any(kind.__module__.startswith("httpx") for kind in type(error).__mro__):
            return True
        error = error.exceptions[0] if isinstance(error, ExceptionGroup) else error.__cause__
    return False


def _check_reachable(url: str | None) -> None:
    from prefect.client.orchestration import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise _unreachable(url, error)


def _unreachable(url: str | None, error: BaseException) -> ApiError:
    cause = next(iter(str(error).splitlines()), type(error).__name__)
    return ApiError(
        f"Your Prefect server at {url} does not answer as it should ({cause}). Start it, or unset "
        "PREFECT_API_URL to let Shotbase start its own."
    )


def _send_last_records(timeout_s: float) -> None:
    """Wait for Prefect's background threads to send the last logs and task states."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    for worker in (EventsWorker, APILogWorker):
        with suppress(TimeoutError):
            worker.drain_all(timeout=timeout_s)
