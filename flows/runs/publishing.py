"""A run's steps from the archive to its one publish: load, fit, score, forecast, check, publish."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from etl.archive.withdrawals import read_withdrawals
from flows.options import Options
from flows.runs import console, repeats
from flows.runs.completeness import check_scope
from flows.runs.loading import load_archive
from flows.runs.run import PipelineRun, recorded
from warehouse.build import checks, publish, schema
from warehouse.build.publish import Draft
from warehouse.connection import records
from warehouse.home import HomeFolder

log = logging.getLogger(__name__)

_ARTIFACTS = {
    "model-quality": """
        select model, tested_on, round(columns('^(log_loss|xg_per_goal|calibration_error)$'), 4)
        from model_metrics order by split, log_loss
    """,
    "faulty-matches": """
        select * replace (match_date::varchar as match_date) from faulty_matches
        order by match_date desc limit 200
    """,
}


@contextmanager
def publishing(run: PipelineRun, *, afresh: bool = False) -> Iterator[None]:
    """Load the archive into `run.draft`, and publish that after the block. Blocks can nest."""
    if run.draft:
        yield
        return
    with ExitStack() as swap:

        def load() -> dict[str, object]:
            run.draft = swap.enter_context(
                publish.draft(run.home, run.options.lock_wait, afresh=afresh)
            )
            run.draft.problems = run.problems
            summary = load_archive(run, run.draft, accepts_losses=afresh)
            del run.archive  # the models need the memory
            return summary

        run.step("load", load)
        assert run.draft
        yield
        if run.home.has_results and not run.has_results:
            write_results(run, is_asked_for=False)
        run.step("check", partial(_check, run, run.draft))
        run.step("publish", partial(_publish, run, run.draft, swap))


def write_results(run: PipelineRun, *, is_asked_for: bool) -> None:
    """Unless asked for, the model in use scores any new shots, and no forecast is frozen."""
    from warehouse.results import ModelRequest, Results  # slow to import

    assert run.draft
    options, needs_model = run.options, run.record.command == "model"
    request = (
        ModelRequest(run.today, options.refit, options.use, needs_model) if is_asked_for else None
    )
    spans = [(w.withdrawn.imported_at, w.withdrawn_at) for w in read_withdrawals(run.home.archive)]
    results = Results(run.draft, console.track, request, spans)
    run.step("choose or fit xG", results.choose_model)
    run.step("score", results.score)
    run.step("forecast", results.forecast)
    run.has_results = True
    run.modelled_for = results.holds_for


def _check(run: PipelineRun, draft: Draft) -> dict[str, object]:
    checks.check(draft.db, only_warn=run.changes_no_data)
    if run.fetched:
        run.problems += check_scope(draft.db, run.options, run.today, run.fetched)
    run.tables = {name: records(draft.db, query) for name, query in _ARTIFACTS.items()}
    return {"warnings": len(run.warnings)}


def _publish(run: PipelineRun, draft: Draft, swap: ExitStack) -> dict[str, object]:
    for change in draft.once_checked:
        change()
    run.finish(outcome := "incomplete" if run.problems else "complete")
    schema.replace_rows(draft.db, "main.runs", run.table_of_runs())
    swap.close()
    if not run.problems:
        state = repeats.state_of(run.home, run.edited_files)
        repeats.note(run.home, repeats.LastPublish(state, run.modelled_for, run.imported))
    run.finish(outcome)  # again, for any warning from the swap
    for line in [*run.changes, f"Published {run.home.database}"]:
        log.info("%s", line)
    return {"outcome": outcome}


def already_modelled(options: Options) -> repeats.LastPublish | None:
    """The last publish, if the model flow would change nothing in it."""
    home = HomeFolder(options.home)
    last = None if options.refit or options.use else repeats.last_publish(home)
    return last if last and last.has_modelled(home.today(options.today)) else None


def keep_results(run: PipelineRun) -> bool:
    """Whether the draft has the published results, and the model flow would change none."""
    assert run.draft
    if last := run.draft.is_copy and already_modelled(run.options):
        run.has_results = run.changes_no_data = True
        run.modelled_for = last.modelled_for
    return bool(last)


def finish_unchanged(run: PipelineRun) -> None:
    log.info("Nothing has changed, so %s stays as it is.", run.home.database)
    run.finish("incomplete" if run.problems else "complete")


def publish_archive(run: PipelineRun, *, afresh: bool = False) -> None:
    with publishing(run, afresh=afresh):
        pass


def rebuild_home(options: Options) -> None:
    HomeFolder(options.home).existing()
    with recorded(options, "rebuild") as run:
        publish_archive(run, afresh=True)


def upgrade_home(options: Options) -> None:
    """Unlike a rebuild, it stops if archive files are missing."""
    log.info("Bringing the warehouse up to date with this version of Shotbase.")
    with recorded(options, "rebuild") as run:
        publish_archive(run)
