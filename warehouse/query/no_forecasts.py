"""Saying why no forecast fits a request, and which command would make one."""

from datetime import date, timedelta

from warehouse.connection import Connection, scalar
from warehouse.forecasts import DAYS_AHEAD
from warehouse.home import HomeFolder
from warehouse.query.filters import Filter


def explain_no_forecasts(db: Connection, home: HomeFolder, wanted: Filter, day: date) -> str:
    """`day` is the day from which on forecasts were asked for."""
    next_date = scalar(
        db,
        f"""
        select min(match_date) from matches
        where match_id in ({wanted.matches(db)}) and not is_played and called_off is null
            and match_date >= date '{day}'
        """,
    )
    if next_date:
        return _for_a_held_fixture(next_date, home, day)
    if wanted.match_id is not None:
        played = (
            f"select count(*) from matches where is_played and match_id in ({wanted.matches(db)})"
        )
        if scalar(db, played):
            return f"Match {wanted.match_id} has no forecast yet. `shotbase model` makes it."
        return f"Match {wanted.match_id} is not held, or is neither played nor to come."
    message = f"No fixture from {day} on is held. Past forecasts are in the table `forecasts`."
    if home.is_simulated or day != date.today() or _has_ended(wanted.season, day):
        return message
    leagues = [wanted.league] if wanted.league else _leagues_held(db)
    command = f"shotbase run --leagues {','.join(leagues)}" if leagues else "shotbase run"
    return f"{message} `{command} --seasons 2014-` fetches any that are published."


def _for_a_held_fixture(match_date: date, home: HomeFolder, day: date) -> str:
    first_day = match_date - timedelta(DAYS_AHEAD)
    message = f"The next fixture is on {match_date}, and has no forecast yet."
    if day < first_day or day > date.today():
        return f"{message} Runs make it from {first_day} on. `shotbase predict HOME AWAY` does now."
    today_option = "" if day == home.today() else f" --today {day}"
    return f"{message} `shotbase model{today_option}` makes it."


def _has_ended(season: int | None, day: date) -> bool:
    return season is not None and day >= date(season + 1, 7, 1)


def _leagues_held(db: Connection) -> list[str]:
    found = db.execute("select distinct league from seasons order by league").fetchall()
    return [league for (league,) in found]
