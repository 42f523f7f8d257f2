"""A forecast for any two clubs of one league, on any day."""

from datetime import date

import numpy as np
import pandas as pd

from warehouse.connection import Connection, HomePath, records
from warehouse.current import connect_current
from warehouse.errors import WarehouseError
from warehouse.forecasts import history
from warehouse.home import HomeFolder
from warehouse.lookup import one_team
from warehouse.model import Floats
from warehouse.model.markets import price_markets
from warehouse.model.score_grids import GRID_SIZE, over, score_grids, summarise
from warehouse.names import league_name, season_name


def predict(
    home_team: str | int,
    away_team: str | int,
    *,
    as_of: date | str | None = None,
    neutral: bool = False,
    home: HomePath = None,
) -> pd.DataFrame:
    """One row: expected goals, win, draw and loss, the likeliest scores, and totals of goals.

    Clubs are names or ids. Only results from before `as_of`, by default today, are used.
    """
    return _forecast_as_asked(home_team, away_team, as_of, neutral, home)[0]


def markets(
    home_team: str | int,
    away_team: str | int,
    *,
    as_of: date | str | None = None,
    neutral: bool = False,
    home: HomePath = None,
) -> pd.DataFrame:
    """Return the chance and the fair odds of each side of the usual markets for a match.

    Those are the result, totals, Asian handicaps, both to score and exact scores. A handicap's
    `line` is the home club's, on both sides' rows. The arguments are those of `predict`.
    """
    row, grid = _forecast_as_asked(home_team, away_team, as_of, neutral, home)
    priced = price_markets(grid)
    note = "{home_team} v {away_team}, from results up to {rated_on}.".format_map(row.iloc[0])
    priced.attrs["notes"] = [note]
    return priced


def _forecast_as_asked(
    home_team: str | int,
    away_team: str | int,
    as_of: date | str | None,
    is_neutral: bool,
    home: HomePath,
) -> tuple[pd.DataFrame, Floats]:
    day = history.as_day(as_of) if as_of else HomeFolder(home).today()
    with connect_current(home) as db:
        home_id, away_id = (one_team(db, team, near=day) for team in (home_team, away_team))
        return forecast(db, home_id, away_id, day, is_neutral)


def forecast(
    db: Connection, home_id: int, away_id: int, day: date, is_neutral: bool
) -> tuple[pd.DataFrame, Floats]:
    """The row, and the grid of scores."""
    host, guest = (records(db, f"from teams where team_id = {i}")[0] for i in (home_id, away_id))
    if home_id == away_id:
        raise WarehouseError(f"{host['team']} cannot play itself.")
    if host["league"] != guest["league"]:
        places = " and ".join(f"{c['team']} in {league_name(c['league'])}" for c in (host, guest))
        raise WarehouseError(
            f"Ratings compare clubs within one league, and these never meet: {places}."
        )
    league = host["league"]
    matches, season = history.match_history(db, league), history.season_on(db, league, day)
    for club in (host, guest):
        own = (matches["home_id"] == club["team_id"]) | (matches["away_id"] == club["team_id"])
        if season not in (seasons := set(matches["season"][own])):
            raise WarehouseError(
                f"{club['team']} are not in {league_name(league)} {season_name(season)}, so they "
                f"have no rating. Ask as of a day in one of their seasons, such as "
                f"{season_name(max(seasons))}."
            )
    if (earlier := history.results_before(matches, day)).empty:
        raise WarehouseError(f"The warehouse has no result of {league_name(league)} before {day}.")
    state = history.ratings_on(matches, day, season)
    expected = state.expected(np.array([home_id]), np.array([away_id]), is_neutral=is_neutral)
    grids = score_grids(expected, history.SETTINGS)
    about = {
        "league": league,
        "season": season,
        "home_team": host["team"],
        "away_team": guest["team"],
    }
    about |= {
        "made_on": day,
        "rated_on": earlier["match_date"].max().date(),
        "is_neutral": is_neutral,
    }
    return pd.DataFrame([about]).join(summarise(expected, grids)).assign(**_more(grids)), grids[0]


def _more(grids: Floats) -> dict[str, object]:
    cells = grids[0].ravel()
    likeliest = (f"{c // GRID_SIZE}-{c % GRID_SIZE} {cells[c]:.0%}" for c in np.argsort(-cells)[:3])
    more: dict[str, object] = {"likeliest_scores": ", ".join(likeliest)}
    for goals in (1, 2, 3):
        more[f"over_{goals}_5_prob"] = (chance := over(grids, goals + 0.5).round(10))
        more[f"under_{goals}_5_prob"] = 1 - chance
    return more
