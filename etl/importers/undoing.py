"""Undoing an import, unless the imports that remain would disagree."""

from functools import partial

from etl.archive.choice import choose_among, judged
from etl.archive.lists import all_listed
from etl.archive.order import arrival
from etl.archive.store import Archive
from etl.archive.withdrawals import Import, list_imports, withdraw
from etl.errors import EtlError
from etl.importers.conflicts import conflict


def undo(archive: Archive, import_id: str) -> None:
    """`archive` is out of date afterwards."""
    found = next((each for each in list_imports(archive) if each.import_id == import_id), None)
    if not found:
        raise EtlError(f"There is no import {import_id!r}. `shotbase imports` lists them.")
    archive.save()
    _refuse_if_others_conflict(archive, found)
    withdraw(archive, found)


def _refuse_if_others_conflict(archive: Archive, found: Import) -> None:
    """Refuse if the imports that remain would disagree.

    A later import may have been let in only because it agreed with this one.
    """
    entries = filter(None, map(archive.files.get, found.files))
    match_ids = sorted({version.match_id for entry in entries for version in entry.matches})
    rest = Archive(archive.folder, without_import=found.import_id)
    listed = all_listed(rest)
    for match_id in match_ids:
        versions = sorted(rest.matches.get(match_id, ()), key=partial(arrival, rest))
        for place, version in enumerate(versions):
            record, fixture = rest.import_of.get(version.file), listed.get(match_id)
            if not (place and record) or record.replaces:
                continue
            held, new = (
                choose_among(rest, versions[:place], fixture),
                judged(rest, fixture, version),
            )
            if held and held.version and new and (words := conflict(rest, held, new)):
                raise EtlError(
                    f"Without import {found.import_id}, import {record.import_id} would differ "
                    f"from what came before it: {words}. Withdraw {record.import_id} first."
                )
