"""The first step of an import, and what it tells the user."""

import logging
import sys
from pathlib import Path

from etl.archive.status import Status
from etl.archive.store import Archive
from etl.importers.home_files.club_names import read_club_names
from etl.importers.intake.importing import ImportOptions, ImportSummary, import_files
from flows.runs import console
from flows.runs.failures import RunError
from warehouse.home import HomeFolder
from warehouse.system import shell_word

log = logging.getLogger(__name__)

_MOST_NOTES_SHOWN = 10


def read_files(
    home: HomeFolder, archive: Archive, paths: list[Path], import_options: ImportOptions
) -> ImportSummary:
    """Archive the user's files, and log what was skipped, left out or faulty."""
    own_names = read_club_names(home.club_names)
    summary = import_files(archive, paths, import_options, own_names, console.track)
    skipped = [f"Skipped {path}: {cause}" for path, cause in summary.skipped.items()]
    for lines in (skipped, summary.notes):
        if lines:
            log.info("%s", console.listed(lines, _MOST_NOTES_SHOWN))
    if summary.left_out:
        log.warning("Not everything could be used.\n%s", console.listed(summary.left_out))
    parts = summary.statuses[Status.PARTIAL] + summary.statuses[Status.UNVERIFIED]
    if parts:
        log.warning(
            "%s of the matches are, or may be, only a part, such as one player's shots. The model "
            "is not fitted on those. `shotbase status` lists them.",
            f"{parts:,}",
        )
    faulty = summary.statuses[Status.GOALS_MISMATCH] + summary.statuses[Status.XG_MISMATCH]
    if faulty:
        log.warning(
            "In %s of the matches, the shots do not add up to the score or the xG. "
            "`shotbase status` lists them.",
            f"{faulty:,}",
        )
    console.warn_of_oddities("The files have", summary.oddities)
    return summary


def judge_refusals(summary: ImportSummary) -> list[str]:
    """Return a problem for each refused file. Raise an error if nothing was imported at all."""
    problems = [f"Refused {path}: {cause}" for path, cause in summary.refused.items()]
    if summary.import_id is None:
        raise RunError(console.listed(["Nothing was imported.", *problems]))
    return problems


def print_counts(summary: ImportSummary, home_option: Path | None) -> None:
    added, replaced, unchanged = (summary.matches[k] for k in ("added", "replaced", "unchanged"))
    print(f"Matches: {added:,} added, {replaced:,} replaced, {unchanged:,} unchanged")
    print(f"Fixture lists: {summary.new_lists:,} added, {summary.held_lists:,} unchanged")
    print(f"Files: {len(summary.refused):,} refused, {len(summary.skipped):,} skipped")
    if summary.is_repeat:
        print(f"These files came with import {summary.import_id}, so there is nothing to undo.")
    elif summary.import_id is not None:
        where = f" --home {shell_word(home_option)}" if home_option else ""
        print(f"To undo it: shotbase imports --remove {summary.import_id}{where}")
    sys.stdout.flush()
