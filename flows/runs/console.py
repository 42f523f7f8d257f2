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

from etl.progress import Progress
from warehouse.home import add_home_option

log = logging.getLogger(__name__)

LOGGERS = ("etl", "warehouse", "flows")
_LINE_EVERY_S = 10
_home: ContextVar[Path | None] = ContextVar("home", default=None)


def printable(text: str) -> str:
    """Replace control characters, so that text from data cannot drive the terminal."""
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


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        # Looked up each time, because a progress bar swaps the stream to keep lines above it.
        print(prefix + for_the_user(record.getMessage()), file=sys.stderr, flush=True)


_HANDLER = _StandardError()


class _WarningCollector(logging.Handler):
    def __init__(self, messages: list[str]) -> None:
        super().__init__(logging.WARNING)
        self._messages, self._home = messages, _home.get()

    def emit(self, record: logging.LogRecord) -> None:
        if _home.get() == self._home:  # another thread may be running on another home
            self._messages.append(add_home_option(record.getMessage(), self._home))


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
    """Within the block, add each warning about the current home to `messages` too."""
    return also_logged_to(_WarningCollector(messages))


def listed(lines: Sequence[str], most: int = 100) -> str:
    """Join some lines, with a count in place of any beyond the first `most`."""
    shown = list(lines[:most])
    if len(lines) > most:
        shown.append(f"... and {len(lines) - most:,} more")
    return "\n".join(shown)


def warn_of_oddities(whose: str, oddities: set[str]) -> None:
    """Warn of unusual values. `whose` starts the sentence, as in `Understat sent`."""
    if oddities:
        lines = listed(sorted(oddities), 20)
        log.warning("%s something unusual. What is usable is loaded.\n%s", whose, lines)


def show_logs() -> None:
    for name in LOGGERS:
        logger = logging.getLogger(name)
        logger.setLevel(logging.INFO)
        logger.addHandler(_HANDLER)
        logger.propagate = False


def track(title: str, steps: int) -> Progress:
    """Show progress and the time remaining: as a bar on a terminal, and otherwise in the log."""
    if steps and sys.stderr.isatty():
        return _progress_bar(title, steps)
    return _progress_in_the_log(title, steps)


@contextmanager
def _progress_bar(title: str, steps: int) -> Iterator[Callable[[], None]]:
    from rich import progress  # slow to import
    from rich.console import Console

    with progress.Progress(
        title,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        "remaining",
        console=Console(stderr=True),
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(title, total=steps)
        yield lambda: bar.advance(task)


@contextmanager
def _progress_in_the_log(title: str, steps: int) -> Iterator[Callable[[], None]]:
    started = last_shown = time.monotonic()
    done = 0

    def step() -> None:
        nonlocal done, last_shown
        done += 1
        now = time.monotonic()
        if now - last_shown >= _LINE_EVERY_S and done < steps:
            last_shown = now
            left = timedelta(seconds=round((now - started) * (steps - done) / done))
            log.info("%s: %s of %s, %s remaining", title, f"{done:,}", f"{steps:,}", left)

    if steps:
        log.info("%s: %s to do", title, f"{steps:,}")
    yield step
