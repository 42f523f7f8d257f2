"""Logs and progress, on standard error."""

import logging
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from datetime import timedelta
from pathlib import Path

from warehouse.home import add_home_option

log = logging.getLogger(__name__)

LOGGERS = ("etl", "warehouse", "flows")
_LINE_EVERY_S = 10
_home: ContextVar[Path | None] = ContextVar("home", default=None)


def printable(text: str) -> str:
    """Text from data must not be able to drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


@contextmanager
def advising_on(home: Path | None) -> Iterator[None]:
    """Within the block, each command that a message names is shown as it applies to this home."""
    token = _home.set(home)
    try:
        yield
    finally:
        _home.reset(token)


def for_the_user(message: str) -> str:
    """Return a message as it is to be shown: safe to print, and with --home where it is needed."""
    return printable(add_home_option(message, _home.get()))


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        # Looked up each time, because a progress bar swaps the stream to keep lines above it.
        print(prefix + for_the_user(record.getMessage()), file=sys.stderr, flush=True)


_HANDLER = _Handler()


class _Collector(logging.Handler):
    def __init__(self, messages: list[str]) -> None:
        super().__init__(logging.WARNING)
        self._messages = messages

    def emit(self, record: logging.LogRecord) -> None:
        self._messages.append(add_home_option(record.getMessage(), _home.get()))


@contextmanager
def also_logged_to(handler: logging.Handler) -> Iterator[None]:
    for name in LOGGERS:
        logging.getLogger(name).addHandler(handler)
    try:
        yield
    finally:
        for name in LOGGERS:
            logging.getLogger(name).removeHandler(handler)


def collecting_warnings(messages: list[str]) -> AbstractContextManager[None]:
    return also_logged_to(_Collector(messages))


def listed(lines: Sequence[str], most: int = 100) -> str:
    """A line each, with a count in place of any beyond the first `most`."""
    more = [f"... and {len(lines) - most:,} more"] * (len(lines) > most)
    return "\n".join([*lines[:most], *more])


def show_logs() -> None:
    for name in LOGGERS:
        logger = logging.getLogger(name)
        logger.setLevel(logging.INFO)
        logger.addHandler(_HANDLER)
        logger.propagate = False


@contextmanager
def track(title: str, steps: int) -> Iterator[Callable[[], None]]:
    """A bar on a terminal, and a line now and then in a log. Both give the time remaining."""
    if steps and sys.stderr.isatty():
        from rich import progress
        from rich.console import Console

        columns = (
            *(title, progress.BarColumn(), progress.MofNCompleteColumn()),
            *(progress.TimeRemainingColumn(), "remaining"),
        )
        with progress.Progress(
            *columns, console=Console(stderr=True), redirect_stdout=False
        ) as bar:
            task = bar.add_task(title, total=steps)
            yield lambda: bar.advance(task)
        return
    started = shown = time.monotonic()
    done = 0

    def step() -> None:
        nonlocal done, shown
        done += 1
        if (now := time.monotonic()) - shown >= _LINE_EVERY_S and done < steps:
            shown, left = now, timedelta(seconds=round((now - started) * (steps - done) / done))
            log.info("%s: %s of %s, %s remaining", title, f"{done:,}", f"{steps:,}", left)

    if steps:
        log.info("%s: %s to do", title, f"{steps:,}")
    yield step
