"""Python's garbage collector, set for bulk loading."""

import gc


def collect_garbage_rarely() -> None:
    """Importing and loading make millions of objects and few cycles. At the default threshold
    the collector takes a quarter of the time."""
    gc.set_threshold(200_000, 20, 100)
