"""`shotbase import`: files into the archive, then on as if they had been fetched."""

import logging
from pathlib import Path

from etl.importers.intake import ImportSummary, Intake
from etl.importers.placing import Hint
from flows.hosting.launch import launch
from flows.options import Options
from flows.runs import console
from flows.runs.failures import RunError
from flows.runs.run import recorded
from warehouse.home import Home

log = logging.getLogger(__name__)


def import_paths(
    options: Options, paths: list[Path], league: str | None, season: int | None, *, with_model: bool
) -> None:
    Home(options.home).create()
    outcome = None
    try:
        with recorded(options, "import") as run:
            outcome = Intake(run.archive, Hint(league, season)).take(paths, console.track)
            run.archive.save()
            _warn(outcome)
            run.warn_of_oddities(outcome.novelties, "The files have")
            run.problems += [f"Refused {path}: {cause}" for path, cause in outcome.refused.items()]
            if outcome.is_empty:
                raise RunError("\n".join(["Nothing was imported.", *run.problems]))
            if with_model:
                launch("model", options)
            else:
                run.publish()
    finally:
        # Last, so that a closed pipe cannot stop the publish.
        if outcome:
            _print_counts(outcome)


def _warn(outcome: ImportSummary) -> None:
    for path, cause in outcome.skipped.items():
        log.info("Skipped %s: %s", path, cause)
    if outcome.faulty:
        log.warning(
            "%d of the matches are partial or faulty: see `shotbase status`.", outcome.faulty
        )


def _print_counts(outcome: ImportSummary) -> None:
    matches = f"{outcome.added:,} added, {outcome.replaced:,} replaced"
    print(f"Matches: {matches}, {outcome.unchanged:,} unchanged")
    print(f"Fixture lists: {outcome.new_lists} added, {outcome.held_lists} unchanged")
    print(f"Files: {len(outcome.refused):,} refused, {len(outcome.skipped):,} skipped", flush=True)
