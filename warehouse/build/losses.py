"""Noticing that a draft has less than the published file, because archive files have gone."""

from collections.abc import Collection
from contextlib import suppress

import duckdb
import pyarrow as pa

from warehouse.build import definitions
from warehouse.connection import Connection

Held = dict[str, pa.Table]
"""The matches and lists of a published file, each with its archive file. Never loaded again."""

_LISTS = "select league, season, archive_file, results from internal.list_versions"
# Format 1 did not record its lists. Only a list gives these matches.
_LISTS_OF_FORMAT_1 = """
    select league, season, 'leagues/' || league || '_' || season as archive_file, 0 as results
    from main.matches left join main.match_versions using (match_id)
    group by league, season having bool_or(origin is null or origin = 'source')
"""


def held_in(published: Connection | None) -> Held:
    """The published file's matches and lists.

    As far as it can be read, since the analyst may have dropped or changed these tables.
    """
    held = {}
    for name, query in (
        ("matches", definitions.step("played_matches")),
        ("lists", _LISTS_OF_FORMAT_1),
        ("lists", _LISTS),
        ("results", "from internal.result_versions"),
    ):
        with suppress(duckdb.CatalogException, duckdb.BinderException):
            if published:
                held[name] = published.sql(query).to_arrow_table()
    return held


def lost_files(db: Connection, held: Held, files: Collection[str]) -> list[str]:
    """The files that are no longer among `files`, and that nothing as good has replaced."""
    db.register("archive_files", pa.table({"file": pa.array(files, pa.string())}))
    lost = []
    for name, rows in held.items():
        db.register("held", rows)
        lost += [file for (file,) in db.execute(definitions.step(f"lost_{name}")).fetchall()]
    return sorted(lost)
