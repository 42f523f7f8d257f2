"""Noticing that a draft has less than the published file, because archive files have gone."""

from collections.abc import Collection
from contextlib import suppress

import duckdb
import pyarrow as pa

from warehouse.connection import Connection
from warehouse.database import definitions

PublishedVersions = dict[str, pa.Table]
"""A published file's `matches`, `lists` and `results`, each row with its archive file."""


def published_versions(published: Connection | None) -> PublishedVersions:
    """Read what the published file was loaded from.

    A part is absent if the analyst has dropped or changed the tables that it comes from.
    """
    if published is None:
        return {}
    queries = {
        "matches": definitions.step("played_matches"),
        "lists": "select league, season, archive_file, results from internal.list_versions",
        "results": "from internal.result_versions",
    }
    versions = {}
    for part, query in queries.items():
        with suppress(duckdb.CatalogException, duckdb.BinderException):
            versions[part] = published.sql(query).to_arrow_table()
    return versions


def lost_files(db: Connection, published: PublishedVersions, files: Collection[str]) -> list[str]:
    """Return the published archive files that are not among `files`.

    A file does not count as lost if the draft `db` has something as good in its place.
    """
    db.register("archive_files", pa.table({"file": pa.array(files, pa.string())}))
    lost = []
    for part, rows in published.items():
        db.register("held", rows)
        lost += [file for (file,) in db.execute(definitions.step(f"lost_{part}")).fetchall()]
    return sorted(lost)
