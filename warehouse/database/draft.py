"""The draft: a writable warehouse beside the published file, with the analyst's objects in it."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import duckdb

from warehouse.connection import Connection
from warehouse.database import ownership, schema
from warehouse.database.live_file import LiveFile, open_for_writing
from warehouse.database.salvage import salvage

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Draft:
    db: Connection
    is_salvaged: bool = False
    """The published file could not be copied whole, so it must be kept when this replaces it."""


@contextmanager
def open_draft(live: LiveFile, *, recreate_tables: bool) -> Iterator[Draft]:
    """Yield the draft, which starts as a copy of the published file.

    With `recreate_tables`, our relations are made anew and empty. The analyst's are always kept.
    """
    if not recreate_tables:
        live.copy_to(live.draft_path)
        with open_for_writing(live.draft_path) as db:
            yield Draft(db)
        return
    live.look_for_damage()
    needs_salvage = live.path.exists() and not _copy_without_our_relations(live)
    with open_for_writing(live.draft_path) as db:
        if needs_salvage:
            shutil.copymode(live.path, live.draft_path)
            salvage(db, live)
        schema.create_all(db)
        ownership.record_ours(db)
        yield Draft(db, needs_salvage)


def _copy_without_our_relations(live: LiveFile) -> bool:
    """Copy the published file to the draft's path, and drop our relations from the copy.

    Return False, and leave no draft, if the file is damaged or our tables cannot be dropped. A
    foreign key of the analyst's can prevent that.
    """
    if not live.sound_reader:
        return False
    live.copy_to(live.draft_path)
    try:
        with open_for_writing(live.draft_path) as db:
            ownership.drop_ours(db, *ownership.split(db))
    except (duckdb.CatalogException, duckdb.DependencyException) as error:
        log.warning("Our tables cannot be remade in place, so a new file is made. %s", error)
        live.remove_draft()
        return False
    return True
