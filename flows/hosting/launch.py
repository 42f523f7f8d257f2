"""Running a flow from the command line."""

from importlib import import_module

from flows.hosting.api import prefect_api
from flows.options import Options
from flows.runs.garbage import collect_garbage_rarely
from flows.runs.locks import only_one
from warehouse.home import HomeFolder


def launch(name: str, options: Options) -> None:
    """`name` is a module of `flows`, and the flow in it."""
    collect_garbage_rarely()
    home = HomeFolder(options.home)

    def import_ahead() -> None:
        """Prefect's server takes seconds to start, and so do these."""
        import_module(f"flows.{name}")
        import_module("pandas" if name == "ingest" else "warehouse.model.production")

    # Locked first, so that a second run is refused before it has waited for Prefect.
    with only_one(home), prefect_api(home, meanwhile=import_ahead):
        getattr(import_module(f"flows.{name}"), name)(options)
