"""The import flow."""

from pathlib import Path

from etl.importers.intake.importing import ImportOptions
from etl.understat.scope import league_slug
from flows import pipeline
from flows.options import DEFAULTS, Options
from flows.prefect_reporting import reporting_to_prefect, shotbase_flow


@shotbase_flow("import")
def import_files(
    paths: list[Path],
    options: Options = DEFAULTS,
    league: str | None = None,
    season: int | None = None,
    replace: bool = False,
) -> None:
    """Load these files and folders, then do what the model flow does."""
    import_options = ImportOptions(league_slug(league) if league else None, season, replace)
    with reporting_to_prefect() as reporter:
        pipeline.import_files(options, paths, import_options, reporter=reporter)
