"""How slow work reports its progress, without knowing where that is shown."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Tracker = Callable[[str, int], AbstractContextManager[Callable[[], None]]]
"""Given a title and a number of steps, yields a function to call after each step."""


def silent(title: str, steps: int) -> AbstractContextManager[Callable[[], None]]:
    return nullcontext(lambda: None)
