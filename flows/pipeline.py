"""The pipeline. A night is all of it, and every other command is a night with steps left out.

Nothing here needs Prefect. A flow passes a `reporter`, which makes each step a task.
"""

import logging
from contextlib import ExitStack
from pathlib import Path

from etl.archive.imports import withdrawn_folder
from etl.archive.store import Archive
from etl.importers.intake.importing import ImportOptions
from etl.importers.intake.withdrawal import withdraw_import
from flows.options import Options
from flows.runs import evaluating, fetching, importing, modelling, publishing
from flows.runs.checking import check
from flows.runs.failures import RunError
from flows.runs.fetching import Fetched
from flows.runs.loading import Loaded, load_archive
from flows.runs.receipt import Inputs, read_receipt, write_receipt
from flows.runs.run import NO_REPORTER, Reporter, Run, recorded_run
from flows.runs.stages import ModelRequest, modelled_on, stages_needed
from warehouse.database.draft import open_draft
from warehouse.database.live_file import hold_live_file
from warehouse.home import HomeFolder

log = logging.getLogger(__name__)


def nightly(options: Options, reporter: Reporter = NO_REPORTER) -> None:
    """Fetch, load and model. There is one publish, so readers never see shots that wait for xG."""
    with recorded_run(_new_or_existing(options), options, "run", reporter) as run:
        archive = Archive(run.home.archive)
        fetched = _fetch(run, archive)
        _update_warehouse(run, archive, _model_request(run), fetched)


def _fetch(run: Run, archive: Archive) -> Fetched:
    """Ask each source in turn for what the scope still lacks."""
    fetched = {}
    for source in run.options.sources:
        fetched[source] = run.step(
            f"fetch {source}", fetching.fetch, source, run.home, archive, run.options, run.today
        )
        run.record.count_fetch(fetched[source])
    run.problems += fetching.judge_failures(fetched, run.options, has_data=bool(archive.files))
    return fetched


def _update_warehouse(
    run: Run,
    archive: Archive,
    request: ModelRequest | None = None,
    fetched: Fetched | None = None,
    is_rebuild: bool = False,
) -> None:
    """Make a draft from the home's files, check it, and publish it.

    With no `request`, no forecast is frozen, and a model is fitted only to replace a damaged one.
    """
    home, inputs = run.home, Inputs.of(run.home)
    with hold_live_file(home.database, run.options.lock_wait) as live:
        receipt = None if is_rebuild else read_receipt(home, live)
        stages = stages_needed(receipt, inputs, request)
        with open_draft(live, recreate_tables=stages.recreate_tables) as draft:
            db, complaints_before = draft.db, run.complaint_count
            loaded, model, forecasts = Loaded(), modelling.NOT_CHOSEN, modelling.NOT_FORECAST
            if stages.load:
                loaded = run.step(
                    "load", load_archive, db, live, home, archive, run.record.run_id, is_rebuild
                )
                run.record.matches_loaded = loaded.matches
            archive.close()  # the models need its memory
            if stages.score:
                store = modelling.model_store(home)
                model = run.step("choose or fit xG", modelling.choose_model, db, store, request)
                run.step("score", modelling.score, db, store, model)
            if stages.forecast:
                forecasts = run.step("forecast", modelling.forecast, db, home, request)
            run.problems += loaded.problems + model.problems + forecasts.problems
            had_complaints = run.complaint_count > complaints_before
            checked = run.step("check", check, db, live, run.options, run.today, fetched)
            run.problems += checked.problems
            publishing.write_runs_table(db, home, run.record_if_published())
        publishing.save_files(home, run.record.run_id, loaded, model, forecasts)
        loses_data = draft.is_salvaged or loaded.lacks_published_data or checked.lacks_forecasts
        checksum = run.step("publish", publishing.publish, live, backs_up_old_file=loses_data)
        write_receipt(home, checksum, inputs, modelled_on(receipt, stages, request), had_complaints)
    publishing.announce(home, stages, loaded)


def ingest(options: Options, reporter: Reporter = NO_REPORTER) -> None:
    with recorded_run(_new_or_existing(options), options, "ingest", reporter) as run:
        archive = Archive(run.home.archive)
        fetched = _fetch(run, archive)
        _update_warehouse(run, archive, fetched=fetched)


def model(options: Options, reporter: Reporter = NO_REPORTER) -> None:
    with recorded_run(HomeFolder(options.home), options, "model", reporter) as run:
        _update_warehouse(run, Archive(run.home.archive), _model_request(run, needs_model=True))


def import_files(
    options: Options,
    paths: list[Path],
    import_options: ImportOptions,
    fits_model: bool = True,
    reporter: Reporter = NO_REPORTER,
) -> None:
    home = HomeFolder(options.home)
    home.create()
    # The counts are printed after the run, so that a closed pipe cannot stop the publish.
    with ExitStack() as at_the_end, recorded_run(home, options, "import", reporter) as run:
        archive = Archive(home.archive)
        summary = run.step(
            "read the files", importing.read_files, home, archive, paths, import_options
        )
        at_the_end.callback(importing.print_counts, summary, options.home)
        run.problems += importing.judge_refusals(summary)
        _update_warehouse(run, archive, _model_request(run) if fits_model else None)


def withdraw(options: Options, import_id: str) -> Path:
    """Withdraw an import, and return the folder that its files were moved to."""
    with recorded_run(HomeFolder(options.home).existing(), options, "withdraw") as run:
        withdraw_import(Archive(run.home.archive), import_id)
        _update_warehouse(run, Archive(run.home.archive))
    return withdrawn_folder(run.home.archive, import_id)


def rebuild(options: Options, reporter: Reporter = NO_REPORTER) -> None:
    """Make all our tables anew, even if some archive files have been lost."""
    with recorded_run(HomeFolder(options.home).existing(), options, "rebuild", reporter) as run:
        _update_warehouse(run, Archive(run.home.archive), is_rebuild=True)


def upgrade(options: Options) -> None:
    """Publish this version's tables. Unlike a rebuild, it stops if archive files are missing."""
    log.info("Bringing the warehouse up to date with this version of Shotbase.")
    with recorded_run(HomeFolder(options.home), options, "rebuild") as run:
        _update_warehouse(run, Archive(run.home.archive))


def evaluate(options: Options, split: str, reporter: Reporter = NO_REPORTER) -> Path:
    """Write the model report, publish its tables, and return its path."""
    home = HomeFolder(options.home).existing()
    # This slow part only reads the warehouse, so it takes no lock that could hold up a night.
    reporter.step("fit the ladder and write the report", lambda: evaluating.evaluate(home, split))
    try:
        with recorded_run(home, options, "evaluate", reporter) as run:
            _update_warehouse(run, Archive(home.archive))
    except RunError as error:
        advice = f"The report is {home.report}. The next run has its tables."
        raise RunError(f"{error}\n{advice}") from None
    return home.report


def _new_or_existing(options: Options) -> HomeFolder:
    home = HomeFolder(options.home)
    home.create(simulated_today=home.today(options.today) if options.is_simulated else None)
    return home


def _model_request(run: Run, needs_model: bool = False) -> ModelRequest:
    return ModelRequest(run.today, run.options.refit, run.options.use, needs_model)
