"""How slow work reports its progress, without knowing where that is shown."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Progress = AbstractContextManager[Callable[[], None]]
"""Yields a function to call after each step."""
Tracker = Callable[[str, int], Progress]
"""Takes the title of some work, and its number of steps."""


def silent(title: str, steps: int) -> Progress:
    return nullcontext(lambda: None)
