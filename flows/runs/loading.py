"""The load step: bringing a draft into line with the archive, and noting what that changed."""

import logging
from contextlib import suppress
from functools import partial

from etl.archive.rows import Rows
from etl.archive.store import UnusableFileError
from etl.archive.withdrawals import read_withdrawals
from etl.importers.home_files import read_club_names
from etl.importers.rulings import ruling_rows
from etl.sources.journal import Journal
from flows.runs import console, records
from flows.runs.failures import RunError
from flows.runs.run import PipelineRun
from warehouse.build import changes, losses, schema
from warehouse.build.load import load
from warehouse.build.publish import Draft
from warehouse.files import checksum

log = logging.getLogger(__name__)


def load_archive(run: PipelineRun, draft: Draft, accepts_losses: bool) -> dict[str, object]:
    archive, rulings = run.archive, run.home.rulings
    given_up = Journal.load(run.home.journal).given_up()
    edited = {f"{f.name} {checksum(f)}" for f in run.home.edited_files if f.exists()}
    other_inputs = given_up | edited
    while schema.get_state(draft.db, "archive") != archive.fingerprint(other_inputs):
        # A damaged file is set aside when found, and the choice of versions is made again.
        with suppress(UnusableFileError):
            own_names = read_club_names(run.home.club_names)
            rows = Rows(archive, given_up, partial(ruling_rows, rulings), own_names)
            run.record.matches_loaded += load(draft.db, rows)
            schema.set_state(draft.db, "archive", archive.fingerprint(other_inputs))
            for note in rows.merged.new_clubs.values():
                log.warning("%s.", note)
            left_out = sorted({why for each in rows.merged.left_out.values() for why in each})
            schema.set_state(draft.db, "left_out", console.listed(left_out))
    if causes := schema.get_state(draft.db, "left_out"):
        log.warning("Some results or fixtures are left out.\n%s", causes)
    archive.save()
    for message in archive.unusable.values():
        log.warning("%s", message)
    _check_for_lost_files(run, draft, accepts_losses)
    published = [r.run_id for r in records.read_all(run.home) if r.outcome.endswith("complete")]
    changes.load_earlier(draft, published)
    is_first = not published and run.record.command != "rebuild"
    run.changes = changes.record(draft, run.record.run_id, is_first=is_first)
    return {"matches_loaded": run.record.matches_loaded}


def _check_for_lost_files(run: PipelineRun, draft: Draft, accepts_losses: bool) -> None:
    archive = run.archive
    withdrawn = {file for w in read_withdrawals(archive.folder) for file in w.withdrawn.files}
    accounted_for = archive.files.keys() | (withdrawn - archive.import_of.keys())
    if lost := losses.lost_files(draft.db, draft.held, accounted_for):
        names = console.listed(lost, 10)
        if not accepts_losses:
            raise RunError(
                f"These files are missing from {archive.folder}, or cannot be used:\n{names}\n"
                "Nothing was published, since the warehouse would be smaller. Restore them, "
                "get them again in the way that they came, or go on without them with "
                "`shotbase rebuild`."
            )
        draft.keeps_old_file = True
        message = f"Rebuilt without these missing or unusable archive files:\n{names}"
        if archive.unusable.keys() & lost:
            run.problems.append(message)
        else:
            log.warning("%s", message)
