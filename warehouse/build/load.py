"""Bringing `matches`, `shots` and `appearances` into line with the archive, a match at a time."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

import pyarrow as pa

from warehouse.build import schema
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
    files: set[str]
    listed_seasons: list[tuple[str, int]]

    def matches(self) -> pa.Table: ...
    def reference_tables(self) -> dict[str, pa.Table]: ...
    def batches(self, match_ids: Iterable[int]) -> Iterator[Batch]: ...


def load(db: Connection, source: Source, *, afresh: bool) -> int:
    """Returns how many matches were loaded. `afresh` first remakes every relation of ours."""
    if schema.get_state(db, "schema") is None:
        schema.create_all(db)
        afresh = False
    _stage(db, source)
    if afresh:
        _start_again(db)
    for name, rows in source.reference_tables().items():
        schema.replace_rows(db, f"internal.{name}", rows)
    db.execute(_CHANGED)
    for table in (*_BY_MATCH[1:], *SCORE_TABLES):
        db.execute(f"delete from {table} where match_id in (select match_id from changed)")
    schema.replace_rows(db, "main.matches", [])
    db.execute(
        "insert into main.matches by name "
        "select * exclude (archive_file, origin, has_line_up) from incoming order by match_id"
    )
    db.execute(
        "insert into main.match_versions by name "
        "select match_id, archive_file, origin, has_line_up from incoming "
        "semi join changed using (match_id) where archive_file is not null order by match_id"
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
                db.execute(_INSERT_ROWS)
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


def _stage(db: Connection, source: Source) -> None:
    """`incoming` is every match to hold. Where an archive file is lost, our rows are all there
    is, so they stay until the match or list is fetched again."""
    db.register("archived", source.matches())
    db.register("files", pa.table({"file": pa.array(source.files, pa.string())}))
    seasons = [f"{league}/{season}" for league, season in source.listed_seasons]
    db.register("lists", pa.table({"name": pa.array(seasons, pa.string())}))
    db.execute(_STAGE)
    db.unregister("archived").unregister("files")
    pa.default_memory_pool().release_unused()


def _start_again(db: Connection) -> None:
    for table in _BY_MATCH:
        db.execute(
            f"create or replace temp table kept_{table[5:]} as "
            f"from {table} semi join only_here using (match_id)"
        )
    schema.create_all(db)
    db.execute("checkpoint")  # so that the old tables' blocks are used again
    for table in _BY_MATCH:
        db.execute(f"insert into {table} by name from kept_{table[5:]}")


_STAGE = """
    create or replace temp table held as
    from main.matches left join main.match_versions using (match_id);

    create or replace temp table only_here as
    select held.* from held left join archived as new using (match_id)
    where held.archive_file is not null and held.archive_file not in (from files)
        and new.is_reliable::boolean is not true;

    create or replace temp table incoming as from only_here;

    insert into incoming
    select held.* from held left join archived as new using (match_id)
    where held.league || '/' || held.season not in (from lists)
        and (held.understat_home_xg is not null or not held.is_played)
        and held.archive_file is not distinct from new.archive_file::varchar
        and new.understat_home_xg is null
        and match_id not in (select match_id from incoming);

    insert into incoming by name from archived anti join incoming using (match_id);
"""

# Shots repeat their match's league, season and clubs, so a change in those reloads them too.
_CHANGED = """
    create or replace temp table changed as
    with old as (from main.matches join main.match_versions using (match_id))
    select match_id from old full join incoming as new using (match_id)
    where coalesce(old.archive_file, new.archive_file) is not null
        and match_id not in (select match_id from only_here)
        and (old.archive_file, old.league, old.season, old.home_team_id, old.away_team_id,
             old.home_team, old.away_team) is distinct from
            (new.archive_file, new.league, new.season, new.home_team_id, new.away_team_id,
             new.home_team, new.away_team)
"""

_CLUB = """
    if(side = 'home', m.home_team_id, m.away_team_id) as team_id,
    if(side = 'home', m.home_team, m.away_team) as team
"""
_INSERT_ROWS = f"""
    insert into main.shots by name
    select s.*, m.league, m.season, s.result = 'own_goal' as is_own_goal, {_CLUB}
    from new_shots as s join main.matches as m using (match_id) order by s.shot_id;

    insert into main.appearances by name
    select a.*, {_CLUB}
    from new_appearances as a join main.matches as m using (match_id) order by match_id, player_id
"""
