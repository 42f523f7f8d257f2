"""Running a flow from the command line."""

from importlib import import_module

from flows.hosting.api import prefect_api
from flows.options import Options
from flows.runs.locks import only_one
from warehouse.home import HomeFolder
from warehouse.resources import collect_garbage_rarely


def launch(name: str, options: Options) -> None:
    """Run the flow of this name, from the module of this name in `flows`."""
    collect_garbage_rarely()
    home = HomeFolder(options.home)
    with only_one(home, "run"):
        pass  # a second run is refused now, and not after it has waited for Prefect

    def import_the_code() -> None:
        import_module(f"flows.{name}")
        if name != "ingest" and (options.refit or not home.has_been_modelled):
            import_module("warehouse.model.production")

    with prefect_api(home, options.source_urls, while_starting=import_the_code):
        flow = getattr(import_module(f"flows.{name}"), name)
        flow(options)
