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

    def get_ready() -> None:
        """Prefect's server takes seconds to start, and so does this."""
        import_module(f"flows.{name}")
        will_fit = name != "ingest" and (options.refit or not home.has_results)
        import_module("warehouse.model.production" if will_fit else "pandas")
        import_module("flows.runs.run").read_archive_ahead(home)

    # Locked first, so that a second run is refused before it has waited for Prefect.
    with only_one(home), prefect_api(home, options.source_urls, meanwhile=get_ready):
        getattr(import_module(f"flows.{name}"), name)(options)
