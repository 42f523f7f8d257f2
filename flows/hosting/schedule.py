"""Keeps the nightly flow on a Prefect schedule."""

import hashlib
import logging
import os
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path
from zoneinfo import available_timezones

from flows import system
from flows.hosting.api import Api, ApiError, prefect_api, set_quiet_defaults
from flows.hosting.lifeline import SCHEDULER_LOCK
from flows.options import Options
from flows.runs.locks import lock_path, only_one
from warehouse.home import HomeFolder

log = logging.getLogger(__name__)

_RETRY_S = 15


def check_schedule(cron: str, timezone: str) -> None:
    if timezone not in available_timezones():
        raise ValueError(f"unknown time zone {timezone!r}; write one such as Europe/London")
    set_quiet_defaults()
    from prefect.schedules import Cron

    Cron(cron)


def keep_scheduled(options: Options, cron: str, timezone: str, ui_port: int) -> None:
    """Serve the schedule until Ctrl-C. Once started, it outlives any outage of the server."""
    home = HomeFolder(options.home)
    home.create()
    options = options.model_copy(update={"home": home.path})
    has_started = False
    with only_one(home, "schedule"), suppress(KeyboardInterrupt):  # the way to stop it
        while True:
            try:
                with prefect_api(home, options.source_urls, ui_port=ui_port) as api:
                    has_started = True
                    _announce(home, api)
                    return _serve(options, home, cron, timezone)
            except ApiError as error:
                if not has_started:
                    raise
                log.warning("%s Trying again in %d seconds.", error, _RETRY_S)
                time.sleep(_RETRY_S)


def _announce(home: HomeFolder, api: Api) -> None:
    print(f"Prefect UI: {api.ui_url}", flush=True)
    if api.secret:
        password = home.prefect / "password"
        password.touch()
        system.make_private(password)
        password.write_text(api.secret)
        print(f"It asks for the line in {password}, which only you can read.", flush=True)


def _serve(options: Options, home: HomeFolder, cron: str, timezone: str) -> None:
    from prefect import serve
    from prefect.schedules import Cron
    from prefect.types.entrypoint import EntrypointType

    from flows.hosting.watcher import reporting_ends
    from flows.nightly import nightly

    os.environ[SCHEDULER_LOCK] = str(lock_path(home, "schedule"))
    os.environ["PYTHONUTF8"] = "1"  # for what a run prints, since `main` does not start it
    # Runs start with the working directory on their path, so it must have no other `flows` folder.
    os.chdir(Path(__file__).parents[2])
    # One deployment per home, so that two homes can share a server.
    name = f"nightly-{hashlib.sha256(bytes(home.path)).hexdigest()[:6]}"
    deployment = nightly.to_deployment(
        name=name,
        description=f"Keeps {home.database} up to date.",
        schedule=Cron(cron, timezone=timezone),
        parameters={"options": options.model_dump(mode="json")},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    log.info("Running on the schedule %r (%s) until you press Ctrl-C.", cron, timezone)
    # Prefect prints a traceback when its server is down, where we give the cause in a sentence.
    with (
        reporting_ends(name),
        open(os.devnull, "w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
    ):
        serve(deployment, limit=1, print_starting_message=False)  # type: ignore[arg-type]
