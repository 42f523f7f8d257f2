"""The load step: bringing a draft into line with the archive, and noting what that changed."""

import logging
from dataclasses import dataclass, field

import pyarrow as pa

from etl.archive.imports import read_withdrawals
from etl.archive.match_choice import choose_all
from etl.archive.merging import Merged, merge_results
from etl.archive.store import Archive, UnusableFileError
from etl.archive.warehouse_rows import WarehouseRows
from etl.importers.home_files.club_names import read_club_names
from etl.importers.home_files.rulings import apply_rulings
from etl.sources.journal import Journal
from flows.runs import console, records
from flows.runs.failures import RunError
from warehouse.connection import Connection
from warehouse.database import changes, losses, schema
from warehouse.database.live_file import LiveFile
from warehouse.database.load import load
from warehouse.home import HomeFolder

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Loaded:
    matches: int = 0
    """How many matches' shots were read from the archive."""
    changes: pa.Table | None = field(default=None, repr=False)
    """This run's rows of `match_changes`."""
    lacks_published_data: bool = False
    """A rebuild went on without archive files that the published file was made from."""
    problems: list[str] = field(default_factory=list)


def load_archive(
    db: Connection,
    live: LiveFile,
    home: HomeFolder,
    archive: Archive,
    run_id: str,
    is_rebuild: bool,
) -> Loaded:
    """Load the archive into the draft `db`. Only a rebuild may lose what `live` has."""
    matches = _load_usable_files(db, home, archive)
    published = losses.published_versions(live.sound_reader)
    lost = _lost_files(db, archive, published)
    problems = _judge_losses(archive, lost, is_rebuild) if lost else []

    earlier_runs = [record.run_id for record in records.read_all(home) if record.was_published]
    changes.load_earlier(db, home.runs, earlier_runs)
    if "matches" in published:
        before = published["matches"]
    elif earlier_runs or is_rebuild:  # the published file is lost, so nothing can be compared
        return Loaded(matches, None, bool(lost), problems)
    else:  # the home is new, so every match is added
        before = changes.played_matches(db).schema.empty_table()
    changed = changes.find_changes(db, before, run_id)
    schema.insert(db, "main.match_changes", changed)
    changes.warn_of_moved_matches(changed)
    return Loaded(matches, changed, bool(lost), problems)


def _load_usable_files(db: Connection, home: HomeFolder, archive: Archive) -> int:
    given_up = Journal.load(home.journal).given_up()
    own_names = read_club_names(home.club_names)
    while True:
        try:
            merged = merge_results(archive, choose_all(archive, given_up), own_names)
            merged, rulings = apply_rulings(home.rulings, merged)
            matches = load(db, WarehouseRows(archive, merged, rulings))
            break
        except UnusableFileError:
            continue  # the archive has dropped that file, so the versions are chosen again
    archive.save()
    _warn_of_unused_data(archive, merged)
    return matches


def _warn_of_unused_data(archive: Archive, merged: Merged) -> None:
    for message in merged.new_clubs.values():
        log.warning("%s.", message)
    causes = sorted({cause for causes in merged.left_out.values() for cause in causes})
    if causes:
        log.warning("Some results or fixtures are left out.\n%s", console.listed(causes))
    for message in archive.unusable.values():
        log.warning("%s", message)
    for record in archive.imports:
        if missing := [file for file in record.files if file not in archive.files]:
            log.warning(
                "Import %s lacks these archive files. Restore them, import its files again, or "
                "withdraw it with `shotbase imports --remove %s`.\n%s",
                record.import_id,
                record.import_id,
                console.listed(missing, 10),
            )


def _lost_files(db: Connection, archive: Archive, published: losses.PublishedVersions) -> list[str]:
    """Return the files behind the published data that are neither there nor withdrawn."""
    withdrawn = {file for each in read_withdrawals(archive.folder) for file in each.withdrawn.files}
    still_withdrawn = {file for file in withdrawn if not archive.import_of(file)}
    return losses.lost_files(db, published, archive.files.keys() | still_withdrawn)


def _judge_losses(archive: Archive, lost: list[str], is_rebuild: bool) -> list[str]:
    """Stop the run, unless it is a rebuild.

    A damaged file makes a rebuild incomplete, and a missing one only gives a warning.
    """
    names = console.listed(lost, 10)
    if not is_rebuild:
        raise RunError(
            f"These files are missing from {archive.folder}, or cannot be used:\n{names}\n"
            "Nothing was published, since the warehouse would lose their data. Restore them, get "
            "them again in the way that they came, or go on without them with `shotbase rebuild`."
        )
    message = f"Rebuilt without these missing or unusable archive files:\n{names}"
    if archive.unusable.keys() & lost:
        return [message]
    log.warning("%s", message)
    return []
