"""Bringing `matches`, `shots` and `appearances` into line with the archive.

Only the matches whose archive file has changed are loaded again.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

import pyarrow as pa

from warehouse.connection import Connection
from warehouse.database import definitions, schema
from warehouse.resources import allow_memory_for_every_shot

_LOADED_TABLES = ("main.matches", "main.match_versions", "main.shots", "main.appearances")
SCORE_TABLES = (
    "main.shot_xg",
    "main.scoreline_probabilities",
    "main.scoreline_comparison",
    "internal.scored",
)
"""The tables that scoring fills. A match that is loaded again loses its rows in them."""

ShotsAndAppearances = tuple[pa.Table, pa.Table]


class Source(Protocol):
    """What the archive holds, as tables under the warehouse's names."""

    def matches(self) -> pa.Table: ...
    def reference_tables(self) -> dict[str, pa.Table]: ...
    def shots_and_appearances(self, match_ids: list[int]) -> ShotsAndAppearances: ...


def load(db: Connection, source: Source) -> int:
    """Load the source into the draft. Return the number of matches whose shots were loaded."""
    db.execute(
        "create or replace temp table incoming as "
        "from main.matches left join main.match_versions using (match_id) limit 0"
    )
    schema.insert(db, "incoming", source.matches())
    for name, rows in source.reference_tables().items():
        schema.replace_rows(db, name, rows)
    db.execute(definitions.step("changed_matches"))
    _remove_changed_matches(db)
    schema.clear(db, "main.matches")
    db.execute(
        "insert into main.matches by name "
        "select * exclude (archive_file, origin, has_line_up) from incoming order by match_id"
    )
    loaded = _load_changed_matches(db, source)
    allow_memory_for_every_shot(db)
    schema.refresh(db, (*_LOADED_TABLES, *SCORE_TABLES))
    return loaded


def _remove_changed_matches(db: Connection) -> None:
    db.execute("delete from main.match_versions where match_id in (from changed)")
    for table in ("main.shots", "main.appearances", *SCORE_TABLES):
        db.execute(
            f"delete from {table} where match_id not in (select match_id from match_versions)"
        )


def _load_changed_matches(db: Connection, source: Source) -> int:
    """Load their shots and appearances, a league-season at a time to bound the memory."""
    due = "from incoming semi join changed using (match_id) where archive_file is not null"
    found = db.execute(
        f"select list(match_id order by match_id) {due} group by league, season "
        "order by league, season"
    ).fetchall()
    seasons = [match_ids for (match_ids,) in found]
    with schema.transaction(db):
        for shots, appearances in _read_in_background(source, seasons):
            db.register("new_shots", shots).register("new_appearances", appearances)
            db.execute(definitions.step("load_shots"))
    # This comes last, so that a load that stops at a damaged file can be started again.
    db.execute(
        "insert into main.match_versions by name "
        f"select match_id, archive_file, origin, has_line_up {due} order by match_id"
    )
    return sum(map(len, seasons))


def _read_in_background(source: Source, seasons: list[list[int]]) -> Iterator[ShotsAndAppearances]:
    """Yield each season's rows. Python reads the next season while DuckDB stores this one."""
    with ThreadPoolExecutor(1) as reader:
        previous = None
        for match_ids in seasons:
            current = reader.submit(source.shots_and_appearances, match_ids)
            if previous:
                yield previous.result()
            previous = current
        if previous:
            yield previous.result()
