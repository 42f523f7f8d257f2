"""`shotbase import` and `imports`: files into the archive or out of it, and then a publish."""

import logging
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

from etl.archive.status import Status
from etl.importers.intake import ImportOptions, ImportSummary, Intake
from etl.importers.undoing import undo
from flows.options import Options
from flows.runs import console
from flows.runs.failures import RunError
from flows.runs.publishing import publish_archive
from flows.runs.run import recorded
from warehouse.home import HomeFolder

log = logging.getLogger(__name__)

_SKIPPED_NAMED = 10


def import_paths(
    options: Options, paths: list[Path], how: ImportOptions, then: Callable[[], None] | None
) -> None:
    """`then` goes on to the publish. By default that fits no model."""
    HomeFolder(options.home).create()
    summaries: list[ImportSummary] = []

    def read() -> dict[str, object]:
        summaries.append(summary := Intake(run.archive, how).take(paths, console.track))
        run.archive.save()
        _log(summary)
        run.warn_of_oddities(summary.novelties, "The files have")
        run.problems += [f"Refused {path}: {cause}" for path, cause in summary.refused.items()]
        if not summary.import_id:
            raise RunError(console.listed(["Nothing was imported.", *run.problems]))
        return {"import_id": summary.import_id, **summary.matches}

    try:
        with recorded(options, "import") as run:
            run.step("read the files", read)
            then() if then else publish_archive(run)
    finally:
        # Last, so that a closed pipe cannot stop the publish.
        for summary in summaries:
            _print_counts(summary, options.home)


def remove_import(options: Options, import_id: str) -> None:
    with recorded(options, "withdraw") as run:
        undo(run.archive, import_id)
        del run.archive  # so that it is read again
        publish_archive(run)
    folder = run.home.archive / "withdrawn" / import_id
    print(f"Withdrew import {import_id}. Its files are in {folder}")


def _log(summary: ImportSummary) -> None:
    skipped = [f"Skipped {path}: {cause}" for path, cause in summary.skipped.items()]
    for lines in filter(None, (skipped, summary.notes)):
        log.info("%s", console.listed(lines, _SKIPPED_NAMED))
    statuses = summary.statuses
    if parts := statuses[Status.PARTIAL] + statuses[Status.UNVERIFIED]:
        log.warning(
            "%s of the matches are, or may be, only a part, such as one player's shots. The model "
            "is not fitted on those. `shotbase status` lists them.", f"{parts:,}",
        )  # fmt: skip
    if faulty := statuses[Status.GOALS_MISMATCH] + statuses[Status.XG_MISMATCH]:
        log.warning(
            "In %s of the matches, the shots do not add up to the score or the xG. "
            "`shotbase status` lists them.", f"{faulty:,}",
        )  # fmt: skip


def _print_counts(summary: ImportSummary, home: Path | None) -> None:
    kinds = ("added", "replaced", "unchanged")
    print("Matches:", ", ".join(f"{summary.matches[kind]:,} {kind}" for kind in kinds))
    print(f"Fixture lists: {summary.new_lists} added, {summary.held_lists} unchanged")
    print(f"Files: {len(summary.refused):,} refused, {len(summary.skipped):,} skipped")
    if summary.import_id:
        where = f" --home {shlex.quote(str(home))}" if home else ""
        print(f"To undo it: shotbase imports --remove {summary.import_id}{where}")
    sys.stdout.flush()
