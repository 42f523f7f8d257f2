"""The rebuild flow."""

from flows.options import DEFAULTS, Options
from flows.runs.publishing import rebuild_home
from flows.runs.reporting import reported, shotbase_flow
from warehouse.home import HomeFolder


@shotbase_flow("rebuild")
def rebuild(options: Options = DEFAULTS) -> None:
    """Remake the DuckDB file from the home's files, with no network."""
    HomeFolder(options.home).existing()
    with reported(options, "rebuild"):
        rebuild_home(options)
