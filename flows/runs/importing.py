"""`shotbase import` and `imports`: files into the archive or out of it, and then a publish."""

import logging
import shlex
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from etl.archive.status import Status
from etl.importers.home_files import read_club_names
from etl.importers.intake import ImportOptions, ImportSummary, Intake
from etl.importers.reader import files_read_for
from etl.importers.undoing import undo
from flows.options import Options
from flows.runs import console, repeats
from flows.runs.failures import RunError
from flows.runs.publishing import already_modelled, finish_unchanged, publish_archive
from flows.runs.run import recorded
from warehouse.home import HomeFolder

log = logging.getLogger(__name__)

_SKIPPED_NAMED = 10
_COUNTS = """\
Matches: {added} added, {replaced} replaced, {unchanged} unchanged
Fixture lists: {new_lists} added, {held_lists} unchanged
Files: {refused} refused, {skipped} skipped"""


def import_paths(
    options: Options, paths: list[Path], how: ImportOptions, then: Callable[[], None] | None
) -> None:
    """`then` goes on to the publish. By default that fits no model."""
    HomeFolder(options.home).create()
    counts: list[repeats.ImportCounts] = []

    def read() -> dict[str, object]:
        intake = Intake(run.archive, how, read_club_names(run.home.club_names))
        summary = intake.take(paths, console.track)
        counts.append(_counts(summary))
        run.archive.save()
        _log(summary)
        run.warn_of_oddities(summary.novelties, "The files have")
        run.problems += [f"Refused {path}: {cause}" for path, cause in summary.refused.items()]
        if not summary.import_id:
            raise RunError(console.listed(["Nothing was imported.", *run.problems]))
        return {"import_id": summary.import_id, **summary.matches}

    def unchanged() -> repeats.LastPublish | None:
        return already_modelled(options) if then else repeats.last_publish(run.home)

    try:
        with recorded(options, "import") as run:
            files = [file for path in paths for file in files_read_for(path.absolute())]
            inputs = f"{how} {repeats.digest(files)}"
            if (last := unchanged()) and inputs in last.imported and not how.replaces:
                counts.append(last.imported[inputs])
            else:
                run.step("read the files", read)
            run.imported = {inputs: counts[0].repeated()}
            if (last := unchanged()) and not run.problems:
                repeats.note(run.home, replace(last, imported=run.imported))
                finish_unchanged(run)
            else:
                then() if then else publish_archive(run)
    finally:
        # Last, so that a closed pipe cannot stop the publish.
        for each in counts:
            _print_counts(each, options.home)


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
    if summary.left_out:
        log.warning("Not everything could be used.\n%s", console.listed(summary.left_out, 20))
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


def _counts(summary: ImportSummary) -> repeats.ImportCounts:
    added, replaced, unchanged = (summary.matches[k] for k in ("added", "replaced", "unchanged"))
    return repeats.ImportCounts(
        summary.import_id or 0, added, replaced, unchanged, summary.new_lists, summary.held_lists,
        len(summary.refused), len(summary.skipped),
    )  # fmt: skip


def _print_counts(counts: repeats.ImportCounts, home: Path | None) -> None:
    words = {name: f"{count:,}" for name, count in vars(counts).items()}
    print(_COUNTS.format_map(words))
    if counts.import_id:
        where = f" --home {shlex.quote(str(home))}" if home else ""
        print(f"To undo it: shotbase imports --remove {counts.import_id}{where}")
    sys.stdout.flush()
