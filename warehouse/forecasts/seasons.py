"""Questions about a whole season: its chances on a day, what is at stake, and its race."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from numbers import Integral

import pandas as pd

from warehouse import lookup
from warehouse.connection import Connection, HomePath
from warehouse.current import connect_current
from warehouse.errors import WarehouseError
from warehouse.forecasts import history
from warehouse.forecasts.held_season import HeldSeason
from warehouse.forecasts.outlook import Outlook
from warehouse.home import HomeFolder

AssumedResult = tuple[str | int, str | int, int, int]
"""The home club, the away club, and their goals."""
SIMULATIONS_A_WEEK = 2000
_CONTENDERS_CHANCE = 0.1
_MOST_GOALS = 30
_TUESDAY = 1


def season(
    league: str,
    season: int | str | None = None,
    *,
    as_of: date | str | None = None,
    assume: Sequence[AssumedResult] = (),
    home: HomePath = None,
) -> pd.DataFrame:
    """Return a row for each club: its expected points, an 80% range, and its chances of the title,
    the top four, the play-off, relegation and each position.

    Only results from before `as_of`, by default today, are used. The season is by default the one
    in progress on that day, or else one that is soon to start, or else the last. `assume` gives
    results to matches that are still to be played, as in `[("Arsenal", "Chelsea", 0, 1)]`.
    `attrs["notes"]` has sentences on what the chances cover.
    """
    with connect_current(home) as db:
        outlook = _outlook(db, league, season, as_of, home)
        for result in assume:
            outlook = _assuming(db, outlook, result)
    return _with_notes(outlook.chances(), outlook.notes)


def stakes(league: str, *, as_of: date | str | None = None, home: HomePath = None) -> pd.DataFrame:
    """Return what each fixture of the next 14 days means for its two clubs.

    There is a row for each club and each outcome (win, draw and loss), with the outcome's chance
    and the club's chances for the season after it. They come from the simulations of `season`.
    """
    with connect_current(home) as db:
        outlook = _outlook(db, league, None, as_of, home)
    return _with_notes(outlook.stakes(), outlook.notes)


def race(league: str, season: int | str | None = None, *, home: HomePath = None) -> pd.DataFrame:
    """Return the rows of `season` for each Tuesday of a season, with that day in `as_of`.

    Each week has 2,000 simulations, where `season` has 20,000.
    """
    today = HomeFolder(home).today()
    with connect_current(home) as db:
        return weekly_chances(_held_season(db, league, season, today), today)


def weekly_chances(held: HeldSeason, today: date) -> pd.DataFrame:
    """Return the chances on each Tuesday, from before the first match to after the last."""
    first_match = held.fixtures["match_date"].min().date()
    days = [first_match - timedelta((first_match.weekday() - _TUESDAY) % 7)]
    while days[-1] <= (held.last_event or date.min):
        days.append(days[-1] + timedelta(7))
    days = sorted({min(day, today) for day in days})
    weeks = []
    for day, ratings in zip(
        days, history.ratings_on_each(held.history, days, held.season), strict=True
    ):
        outlook = replace(Outlook.on(held, day), ratings=ratings, simulations=SIMULATIONS_A_WEEK)
        weeks.append(outlook.chances().assign(as_of=day))
    notes = outlook.notes
    if held.lacks_an_undated_deduction(days[0]):
        notes.append("A deduction whose date is not known counts only from the last match.")
    if (held.fixtures["source"] != "understat").any():
        notes.append("Some of its results are from openfootball, or imported.")
    return _with_notes(pd.concat(weeks, ignore_index=True), notes)


def _with_notes(rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    rows.attrs["notes"] = notes
    return rows


def contenders(weeks: pd.DataFrame, column: str, most: int) -> list[str]:
    """Return the clubs to name for a column of `race`: today's contenders, then earlier ones."""
    chances = weeks.groupby("team")[column].agg(["max", "last"])
    latest = chances["last"].where(chances["last"] >= _CONTENDERS_CHANCE, 0)
    ranked = chances.assign(last=latest).sort_values(["last", "max"], ascending=False)
    return list(ranked[ranked["max"] >= _CONTENDERS_CHANCE].index[:most])


def _held_season(db: Connection, league: str, season: int | str | None, day: date) -> HeldSeason:
    league = lookup.find_league(db, league)
    year = history.season_on(db, league, day) if season is None else lookup.start_year(db, season)
    return HeldSeason(db, league, year)


def _outlook(
    db: Connection, league: str, season: int | str | None, as_of: date | str | None, home: HomePath
) -> Outlook:
    day = history.as_day(as_of) if as_of else HomeFolder(home).today()
    return Outlook.on(_held_season(db, league, season, day), day, is_live=not as_of)


def _assuming(db: Connection, outlook: Outlook, result: AssumedResult) -> Outlook:
    """Return the outlook with one more result in its table. The ratings stay as they are."""
    is_four_values = isinstance(result, tuple | list) and len(result) == 4
    if not is_four_values or not all(map(_is_goals, result[2:])):
        raise WarehouseError(
            f"{result!r} is not a result. Give a list, as in [('Arsenal', 'Chelsea', 0, 1)]."
        )
    held = outlook.season
    host, guest = (_index_of(db, held, team) for team in result[:2])
    if host == guest:
        raise WarehouseError(f"{held.teams[host]} cannot play itself.")
    if not outlook.standing.is_to_play[host, guest]:
        raise WarehouseError(
            f"{held.teams[host]} v {held.teams[guest]} is not still to be played in {held.name}, "
            f"as of {outlook.day}. The home club comes first, and a match is assumed only once."
        )
    return replace(outlook, standing=outlook.standing.with_result(host, guest, *result[2:]))


def _is_goals(value: object) -> bool:
    return isinstance(value, Integral) and 0 <= int(value) <= _MOST_GOALS


def _index_of(db: Connection, held: HeldSeason, team: str | int) -> int:
    team_id = lookup.team_in_season(db, team, held.season)
    if team_id not in held.team_ids:
        raise WarehouseError(f"{team} are not in {held.name}.")
    return int(held.team_ids.get_loc(team_id))
