"""Withdrawing an import, unless the imports that remain would disagree."""

from etl.archive import imports
from etl.archive.imports import ImportRecord
from etl.archive.list_choice import all_listed
from etl.archive.match_choice import choose, judge_version
from etl.archive.store import Archive
from etl.errors import EtlError
from etl.importers.intake.conflicts import match_conflict


def withdraw_import(archive: Archive, import_id: str) -> None:
    """Withdraw an import. `archive` is out of date afterwards, and has to be opened again."""
    record = next((each for each in archive.imports if str(each.import_id) == import_id), None)
    if record is None:
        raise EtlError(f"There is no import {import_id!r}. `shotbase imports` lists them.")
    archive.save()
    _refuse_if_the_rest_conflict(archive, record)
    imports.withdraw(archive.folder, record, archive.next_moment())


def _refuse_if_the_rest_conflict(archive: Archive, withdrawn: ImportRecord) -> None:
    """A later import may have been let in only because it agreed with the withdrawn one."""
    rest = Archive(archive.folder, without=withdrawn)
    listed = all_listed(rest)
    for match_id in sorted(archive.match_ids_in(withdrawn.files)):
        versions = sorted(rest.matches.get(match_id, ()), key=rest.arrival)
        for count, version in enumerate(versions):
            record = rest.import_of(version.file)
            if record is None or record.replaces:
                continue
            old = choose(rest, versions[:count], listed.get(match_id))
            new = judge_version(rest, version, listed.get(match_id))
            if old and old.version and new and (conflict := match_conflict(rest, old, new)):
                raise EtlError(
                    f"Without import {withdrawn.import_id}, import {record.import_id} would differ "
                    f"from what came before it: {conflict}. Withdraw {record.import_id} first."
                )
