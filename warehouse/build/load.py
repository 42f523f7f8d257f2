"""Bringing `matches`, `shots` and `appearances` into line with the archive, a match at a time."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

import pyarrow as pa

from warehouse.build import definitions, schema
from warehouse.connection import Connection

_BY_MATCH = ("main.matches", "main.match_versions", "main.shots", "main.appearances")
SCORE_TABLES = (
    "main.shot_xg",
    "main.scoreline_probabilities",
    "main.scoreline_comparison",
    "internal.scored",
)
Batch = tuple[pa.Table, pa.Table]
# A transaction holds on to every batch that it has read.
_COMMIT_MATCHES = 10_000


class Source(Protocol):
    def matches(self) -> pa.Table: ...
    def reference_tables(self) -> dict[str, pa.Table]: ...
    def batches(self, match_ids: Iterable[int]) -> Iterator[Batch]: ...


def load(db: Connection, source: Source) -> int:
    """Returns how many matches were loaded."""
    db.execute(
        "create or replace temp table incoming as "
        "from main.matches left join main.match_versions using (match_id) limit 0"
    )
    schema.insert(db, "incoming", source.matches())
    pa.default_memory_pool().release_unused()
    for name, rows in source.reference_tables().items():
        schema.replace_rows(db, name, rows)
    db.execute(definitions.step("changed_matches"))
    db.execute("delete from main.match_versions where match_id in (from changed)")
    for table in ("main.shots", "main.appearances", *SCORE_TABLES):
        db.execute(
            f"delete from {table} where match_id not in (select match_id from match_versions)"
        )
    schema.replace_rows(db, "main.matches", [])
    db.execute(
        "insert into main.matches by name "
        "select * exclude (archive_file, origin, has_line_up) from incoming order by match_id"
    )
    due = db.execute(
        "select match_id from incoming semi join changed using (match_id) "
        "where archive_file is not null order by league, season, match_id"
    ).fetchall()
    for start in range(0, len(due), _COMMIT_MATCHES):
        match_ids = (match_id for (match_id,) in due[start : start + _COMMIT_MATCHES])
        with schema.transaction(db):
            for shots, appearances in _read_ahead(source.batches(match_ids)):
                db.register("new_shots", shots).register("new_appearances", appearances)
                db.execute(definitions.step("load_shots"))
    # Last, so that a load that stops at a damaged file can be started again.
    db.execute(
        "insert into main.match_versions by name "
        "select match_id, archive_file, origin, has_line_up from incoming "
        "semi join changed using (match_id) where archive_file is not null order by match_id"
    )
    pa.default_memory_pool().release_unused()
    schema.refresh(db, (*_BY_MATCH, *SCORE_TABLES))
    return len(due)


def _read_ahead(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Python parses the next batch while DuckDB stores this one."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while batch := coming.result():
            coming = reader.submit(next, batches, None)
            yield batch
