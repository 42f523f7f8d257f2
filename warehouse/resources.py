"""How much of the machine Shotbase uses. No result depends on anything here.

Each setting stays because of the measurement in its comment. Those are from two cores, on the real
data.
"""

import gc
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from warehouse.connection import Connection

CORES = os.cpu_count() or 1

FITS_AT_ONCE = min(CORES, 2)
"""Two fits side by side take half the time of one on both cores. Each holds its own matrices."""

ROWS_AT_ONCE = 10_000
"""How many shots are predicted, or rows printed, in one block. A shot's terms take 1 kB."""

_DUCKDB_BYTES_A_THREAD = 80_000_000
_DUCKDB_BYTES_A_SHOT = 100
"""Together these are about twice what the hungriest query needs, at the real size or ten times it.

That query sums the players' seasons, and cannot spill all of its work to disk.
"""


def limit_duckdb_memory(db: "Connection", shots: int = 0) -> None:
    """Give a writing connection enough memory for its threads, and for this many shots.

    DuckDB keeps every block that it reads or writes, up to 80% of the machine's memory, which
    adds 200 MB to a run and saves no time. That default is still the upper bound.
    """
    db.execute("reset memory_limit")
    threads, most = db.execute(
        "select current_setting('threads'), parse_formatted_bytes(current_setting('memory_limit'))"
    ).fetchall()[0]
    needed = max(threads, 2) * _DUCKDB_BYTES_A_THREAD + shots * _DUCKDB_BYTES_A_SHOT
    db.execute(f"set memory_limit = '{min(needed, most)}B'")


def allow_memory_for_every_shot(db: "Connection") -> None:
    """Fit the limit to the shots that the database holds now."""
    [(shots,)] = db.execute("select count(*) from main.shots").fetchall()
    limit_duckdb_memory(db, shots)


def collect_garbage_rarely() -> None:
    """Raise the garbage collector's thresholds, which takes a tenth off reading the mirror."""
    gc.set_threshold(200_000, 20, 100)


def share_freed_memory() -> None:
    """Make Arrow use the system's allocator. Its own keeps what it frees, about 100 MB in a run."""
    import pyarrow as pa  # the reading commands start faster without it

    pa.set_memory_pool(pa.system_memory_pool())
