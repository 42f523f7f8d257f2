"""Shotbase's Python API. Each function takes `home=`, which defaults as `--home` does."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from warehouse.connection import connect, engine
from warehouse.errors import WarehouseError

if TYPE_CHECKING:
    from warehouse.charts.match import plot_match
    from warehouse.charts.percentiles import plot_players
    from warehouse.charts.player import plot_player
    from warehouse.charts.points import plot_points
    from warehouse.charts.race import plot_race
    from warehouse.charts.team import plot_team
    from warehouse.charts.team_shots import plot_shots
    from warehouse.forecasts.any_fixture import markets, predict
    from warehouse.forecasts.coming import fixtures
    from warehouse.forecasts.seasons import race, season, stakes
    from warehouse.query.standings import table
    from warehouse.xg.own_shots.scoring import score

__all__ = [
    "WarehouseError", "connect", "engine", "fixtures", "markets", "plot_match", "plot_player",
    "plot_players", "plot_points", "plot_race", "plot_shots", "plot_team", "predict", "race",
    "score", "season", "stakes", "table",
]  # fmt: skip

_MODULES = {
    "fixtures": "forecasts.coming",
    "markets": "forecasts.any_fixture",
    "plot_match": "charts.match",
    "plot_player": "charts.player",
    "plot_players": "charts.percentiles",
    "plot_points": "charts.points",
    "plot_race": "charts.race",
    "plot_shots": "charts.team_shots",
    "plot_team": "charts.team",
    "predict": "forecasts.any_fixture",
    "race": "forecasts.seasons",
    "score": "xg.own_shots.scoring",
    "season": "forecasts.seasons",
    "stakes": "forecasts.seasons",
    "table": "query.standings",
}


def __getattr__(name: str) -> Any:
    """These take seconds to import, so that waits until they are used."""
    if name not in _MODULES:
        raise AttributeError(f"module 'warehouse' has no attribute {name!r}")
    return getattr(import_module(f"warehouse.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
