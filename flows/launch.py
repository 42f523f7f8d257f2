"""Running a flow from the command line."""

from collections.abc import Callable
from importlib import import_module

from flows.garbage import collect_garbage_rarely
from flows.locks import only_one
from flows.options import Options
from flows.prefect_api import prefect_api
from warehouse.home import Home


def launch(name: str, options: Options) -> None:
    """`name` is a module of `flows`, and the flow in it. It is imported while Prefect starts."""
    collect_garbage_rarely()
    home = Home(options.home)

    def prepare() -> None:
        import_module("pandas")  # which loading would otherwise wait for
        find()

    def find() -> Callable[[Options], None]:
        flow: Callable[[Options], None] = getattr(import_module(f"flows.{name}"), name)
        return flow

    # Locked first, so that a second run is refused before it has waited for Prefect.
    with only_one(home), prefect_api(home, meanwhile=prepare):
        find()(options)
