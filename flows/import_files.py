"""The import flow."""

from pathlib import Path

from etl.importers.intake import ImportOptions
from etl.understat.scope import league_slug
from flows.model import model
from flows.options import DEFAULTS, Options
from flows.runs.importing import import_paths
from flows.runs.reporting import reported, shotbase_flow


@shotbase_flow("import")
def import_files(
    paths: list[Path],
    options: Options = DEFAULTS,
    league: str | None = None,
    season: int | None = None,
    replace: bool = False,
) -> None:
    """Load these files and folders, then do what the model flow does."""
    how = ImportOptions(league and league_slug(league), season, replace)
    with reported(options, "import"):
        import_paths(options, paths, how, then=lambda: model(options))
