"""Python's garbage collector, set for work in bulk."""

import gc


def collect_garbage_rarely() -> None:
    """Importing, loading and long pages make many objects and few cycles. At the default
    threshold the collector takes a quarter of the time."""
    gc.set_threshold(200_000, 20, 100)
