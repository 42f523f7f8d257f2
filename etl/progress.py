"""How slow work reports its progress, without knowing where that is shown."""

from collections.abc import Callable
from contextlib import AbstractContextManager

Tracker = Callable[[str, int], AbstractContextManager[Callable[[], None]]]
