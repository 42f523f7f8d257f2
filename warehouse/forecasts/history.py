"""The matches that the ratings learn from, and the ratings on any day."""

import copy
from collections.abc import Iterator, Sequence
from datetime import date, datetime

import pandas as pd

from warehouse.connection import Connection, literal, scalar
from warehouse.database import definitions
from warehouse.errors import WarehouseError
from warehouse.model import ratings
from warehouse.names import league_name

SETTINGS = ratings.Settings()
_LONGEST_BREAK_DAYS = 120


def match_history(db: Connection, league: str | None = None) -> pd.DataFrame:
    query = definitions.step("match_history").rstrip().rstrip(";")
    return db.execute(
        f"from ({query}) where {f'league = {literal(league)}' if league else 'true'}"
    ).df()


def as_day(given: date | str) -> date:
    try:
        day = date.fromisoformat(given) if isinstance(given, str) else given
    except ValueError:
        raise WarehouseError(f"{given!r} is not a date. Write it as YYYY-MM-DD.") from None
    return day.date() if isinstance(day, datetime) else day


def results_before(history: pd.DataFrame, day: date) -> pd.DataFrame:
    return history[history["is_played"] & (history["day"] < _number(day))]


def ratings_on(history: pd.DataFrame, day: date, season: int) -> ratings.Ratings:
    """Return one league's ratings from the results before a day, ready for a match of a season."""
    return next(ratings_on_each(history, [day], season))


def ratings_on_each(
    history: pd.DataFrame, days: Sequence[date], season: int
) -> Iterator[ratings.Ratings]:
    """Yield what `ratings_on` gives for each of these days in order, in one pass."""
    results, state, seen = history[history["season"] <= season], None, 0
    for day in days:
        earlier = results_before(results, day)
        _, state = ratings.walk(earlier.iloc[seen:], SETTINGS, start=state)
        seen = len(earlier)
        found = copy.deepcopy(state)
        found.advance(found.day, season)  # with no drift, so that a quiet day changes nothing
        yield found


def season_on(db: Connection, league: str, day: date) -> int:
    """Return the season of the league's next fixture if one comes soon, or else that of its last.

    In the two weeks after a match it is that match's, since a play-off may be pending.
    """
    own = f"from matches where league = {literal(league)} and match_date - date '{day}'"
    season = scalar(db, f"""
        select coalesce(
            (select max(season) {own} between -14 and 0),
            (select arg_min(season, match_date) {own} between 0 and {_LONGEST_BREAK_DAYS}),
            (select max(season) {own} < 0)
        )
    """)  # fmt: skip
    if season is None:
        raise WarehouseError(
            f"The warehouse has no match of {league_name(league)} as early as {day}."
        )
    return int(season)


def _number(day: date) -> int:
    return (day - date(1970, 1, 1)).days
