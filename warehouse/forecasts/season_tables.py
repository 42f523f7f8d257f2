"""The stored forecasts of the seasons in progress: which to freeze, and their matches' stakes."""

import hashlib
from contextlib import suppress
from datetime import date
from typing import Any

import pandas as pd
import pyarrow as pa

from warehouse.connection import Connection, scalar
from warehouse.database import definitions, schema
from warehouse.errors import WarehouseError
from warehouse.forecasts.held_season import HeldSeason
from warehouse.forecasts.outlook import Outlook


class SeasonForecaster:
    """Makes one run's forecasts of seasons. No season is simulated twice for one day."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._outlooks: dict[tuple[str, int, date], Outlook] = {}

    def _outlook(self, league: str, season: int, day: date) -> Outlook:
        if (league, season, day) not in self._outlooks:
            held = HeldSeason(self._db, league, season)
            self._outlooks[league, season, day] = Outlook.on(held, day, is_live=True)
        return self._outlooks[league, season, day]

    def forecast_changed_seasons(self, frozen: list[pa.Table], today: date) -> pa.Table | None:
        """Forecast each season in progress whose inputs differ from its last frozen forecast's."""
        last_frozen = _last_of_each_season(frozen)
        self._db.execute(f"set variable today = date '{today}'")
        made = []
        for league, year in self._db.execute(definitions.step("seasons_in_progress")).fetchall():
            outlook = self._outlook(league, year, today)
            rulings = _hash_of_rulings(self._db, league, year)
            last = last_frozen.get((league, year), {})
            if outlook.inputs_hash != last.get("inputs") or _has_other_rulings(last, rulings):
                made.append(outlook.chances().assign(inputs=outlook.inputs_hash, rulings=rulings))
        return _as_table(made)

    def with_new_rulings(self, frozen: list[pa.Table]) -> pa.Table | None:
        """Make a season's last forecast again if its rulings have changed since it was frozen.

        The chances then agree with the table, even after a command that freezes nothing.
        """
        query = (
            "select max(ruled_on) from rulings where league = ? and season = ? and ruled_on <= ?"
        )
        made = []
        for key, last in _last_of_each_season(frozen).items():
            if not _has_other_rulings(last, _hash_of_rulings(self._db, *key)):
                continue
            day = max(last["made_on"], scalar(self._db, query, *key, date.today()) or date.min)
            with suppress(WarehouseError):  # the season, or some of its clubs, are no longer held
                made.append(self._outlook(*key, day).chances())
        return _as_table(made)

    def write_stakes(self) -> None:
        """Insert the stakes as of the last day on which each season in progress was forecast."""
        for key in self._db.execute(definitions.step("seasons_with_stakes")).fetchall():
            with suppress(WarehouseError):  # some of its clubs are no longer held
                schema.insert(self._db, "main.match_stakes", self._outlook(*key).stakes())
        played = "select match_id from main.matches where is_played"
        self._db.execute(f"delete from main.match_stakes where match_id in ({played})")


def _last_of_each_season(frozen: list[pa.Table]) -> dict[tuple[str, int], dict[str, Any]]:
    """Return one row of each season's last forecast. `frozen` has the oldest file first."""
    last = {}
    for table in frozen:
        for row in table.drop_columns("position_probs").to_pylist():
            last[row["league"], row["season"]] = row
    return last


def _has_other_rulings(frozen_row: dict[str, Any], hash_now: str) -> bool:
    """Whether a forecast was made under other rulings. One that 0.2.0 froze does not say."""
    return frozen_row.get("rulings") not in (None, hash_now)


def _hash_of_rulings(db: Connection, league: str, season: int) -> str:
    query = """
        select kind, team, points_deducted, home_goals, away_goals, ruled_on
        from rulings where league = ? and season = ? order by all
    """
    rows = db.execute(query, [league, season]).fetchall()
    return hashlib.sha256(repr(rows).encode()).hexdigest()[:16]


def _as_table(forecasts: list[pd.DataFrame]) -> pa.Table | None:
    if not forecasts:
        return None
    return pa.Table.from_pandas(
        pd.concat(forecasts), preserve_index=False
    ).replace_schema_metadata()
