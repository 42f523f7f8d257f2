"""Keeps the nightly flow on a Prefect schedule."""

import hashlib
import logging
import os
from contextlib import suppress
from zoneinfo import available_timezones

from flows.hosting.api import prefect_api, set_quiet_defaults
from flows.hosting.lifeline import SCHEDULER_LOCK
from flows.options import Options
from flows.runs.locks import only_one
from warehouse.home import Home

log = logging.getLogger(__name__)


def check_schedule(cron: str, timezone: str) -> None:
    if timezone not in available_timezones():
        raise ValueError(f"unknown time zone {timezone!r}; write one such as Europe/London")
    set_quiet_defaults()
    from prefect.schedules import Cron

    Cron(cron)


def keep_scheduled(options: Options, cron: str, timezone: str, ui_port: int) -> None:
    home = Home(options.home)
    home.create()
    with only_one(home, "schedule"), prefect_api(home, ui_port=ui_port) as api:
        from prefect import serve
        from prefect.schedules import Cron
        from prefect.types.entrypoint import EntrypointType

        from flows.nightly import nightly

        os.environ[SCHEDULER_LOCK] = str(home.path / "schedule.lock")
        deployment = nightly.to_deployment(
            # One deployment per home, so that two homes can share a server.
            name=f"nightly-{hashlib.sha256(bytes(home.path)).hexdigest()[:6]}",
            description=f"Keeps {home.database} up to date.",
            schedule=Cron(cron, timezone=timezone),
            parameters={"options": options.model_dump(mode="json") | {"home": str(home.path)}},
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        print(f"Prefect UI: {api.ui_url}", flush=True)
        if api.secret:
            password = home.prefect / "password"
            password.write_text(api.secret)
            password.chmod(0o600)
            print(f"It asks for the line in {password}, which only you can read.", flush=True)
        log.info("Running on the schedule %r (%s) until you press Ctrl-C.", cron, timezone)
        with suppress(KeyboardInterrupt):  # the way to stop it
            serve(deployment, limit=1, print_starting_message=False)  # type: ignore[arg-type]
