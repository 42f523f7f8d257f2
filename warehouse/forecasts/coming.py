"""Forecasts for the fixtures after any day, made on request and not stored."""

from datetime import date

import pandas as pd

from warehouse import lookup
from warehouse.connection import Connection, HomePath, literal
from warehouse.current import connect_current
from warehouse.errors import WarehouseError
from warehouse.forecasts import DAYS_AHEAD, history
from warehouse.forecasts.fixtures import forecast_on
from warehouse.home import HomeFolder


def fixtures(
    league: str | None = None,
    *,
    as_of: date | str | None = None,
    days: int = DAYS_AHEAD,
    home: HomePath = None,
) -> pd.DataFrame:
    """Return a forecast for each fixture from `as_of`, by default today, up to `days` later.

    Only results from before `as_of` are used. The columns are those of the table `forecasts`.
    """
    if days < 0:
        raise WarehouseError(f"days is {days}, and cannot be negative.")
    day = history.as_day(as_of) if as_of else HomeFolder(home).today()
    with connect_current(home) as db:
        wanted = f"league = {literal(lookup.find_league(db, league))}" if league else "true"
        query = register_coming(db, f"select match_id from matches where {wanted}", day, days)
        return db.execute(query).df()


def register_coming(db: Connection, match_ids_query: str, day: date, days: int) -> str:
    """Forecast those of some matches that fall in these days, and return a query for the rows."""
    due = db.execute(f"""
        select match_id from matches
        where match_id in ({match_ids_query}) and called_off is null
            and match_date - date '{day}' between 0 and {int(days)}
    """).df()
    if due.empty:
        return "from forecasts limit 0"
    made = forecast_on(history.match_history(db), due["match_id"], day)
    db.register("made", made.drop(columns="grid").assign(is_backtest=False))
    return """
        select f.* from (
            (from forecasts limit 0) union all by name
            select * replace (match_date::date as match_date, results_to::date as results_to)
            from made
        ) as f join matches as m using (match_id)
        order by f.league, f.match_date, m.source_time, match_id
    """
