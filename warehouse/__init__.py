"""Shotbase's Python API. Each function takes `home=`, which defaults as `--home` does."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from warehouse.connection import connect, engine
from warehouse.errors import WarehouseError

if TYPE_CHECKING:
    from warehouse.charts.match import plot_match
    from warehouse.charts.player import plot_player
    from warehouse.charts.team import plot_team
    from warehouse.forecasts.any_fixture import predict
    from warehouse.forecasts.seasons import season
    from warehouse.xg.own_shots.scoring import score

__all__ = [
    "WarehouseError", "connect", "engine", "plot_match", "plot_player", "plot_team", "predict",
    "score", "season",
]  # fmt: skip

_MODULES = {
    "score": "xg.own_shots.scoring",
    "predict": "forecasts.any_fixture",
    "season": "forecasts.seasons",
    **{f"plot_{kind}": f"charts.{kind}" for kind in ("match", "player", "team")},
}


def __getattr__(name: str) -> Any:
    """These take seconds to import, so that waits until they are used."""
    if name not in _MODULES:
        raise AttributeError(f"module 'warehouse' has no attribute {name!r}")
    return getattr(import_module(f"warehouse.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
