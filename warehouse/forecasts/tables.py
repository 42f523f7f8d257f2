"""Remaking every table of ratings and forecasts in a draft."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import pyarrow as pa

from warehouse.connection import Connection
from warehouse.database import schema
from warehouse.forecasts import fixtures, frozen
from warehouse.forecasts.history import match_history
from warehouse.forecasts.season_tables import SeasonForecaster

_TABLES = (
    "main.forecasts",
    "main.forecast_probabilities",
    "main.team_ratings",
    "main.team_rating_history",
    "main.season_forecasts",
    "main.season_positions",
    "main.match_stakes",
)


@dataclass(frozen=True)
class Forecasts:
    new_files: dict[Path, pa.Table] = field(repr=False)
    """The forecasts to freeze. They are written only once the draft has passed its checks."""
    problems: list[str]
    """A sentence for each frozen file that could not be read."""


def write_forecasts(db: Connection, folder: Path, today: date | None) -> Forecasts:
    """Fill the tables from the results and the folder's frozen files.

    With `today`, also forecast the coming fixtures and the seasons in progress.
    """
    for table in _TABLES:
        schema.clear(db, table)
    history = match_history(db)
    fixtures.write_backtest(db, history)
    new_files = {}

    frozen_fixtures, fixture_problems = frozen.read_all(folder)
    frozen.insert_fixtures(db, frozen_fixtures)
    if today and (changed := fixtures.changed_forecasts(db, history, today)):
        frozen.insert_fixtures(db, [changed])
        new_files[frozen.new_file(folder, today)] = changed

    seasons = SeasonForecaster(db)
    frozen_seasons, season_problems = frozen.read_all(folder / "seasons")
    if today and (changed := seasons.forecast_changed_seasons(frozen_seasons, today)):
        frozen_seasons.append(changed)
        new_files[frozen.new_file(folder / "seasons", today)] = changed
    if remade := seasons.with_new_rulings(frozen_seasons):
        frozen_seasons.append(remade)
    frozen.insert_seasons(db, frozen_seasons)
    seasons.write_stakes()

    schema.refresh(db, _TABLES)
    return Forecasts(new_files, fixture_problems + season_problems)
