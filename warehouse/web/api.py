"""The JSON API. The pages show what these same functions return."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, HTTPException, Path, Query
from pydantic import BeforeValidator

from warehouse.connection import Connection, records, scalar
from warehouse.errors import WarehouseError
from warehouse.forecasts.any_fixture import forecast
from warehouse.forecasts.held_season import HeldSeason
from warehouse.forecasts.outlook import Outlook
from warehouse.lookup import one_team
from warehouse.query.filters import Filter, coming_forecasts
from warehouse.web.calculator import GRID_GOALS, Shots
from warehouse.web.search import find
from warehouse.web.shooting import SHOTS, Chosen, Json, involves, one_row, shooting
from warehouse.web.site import Db, OurSite

router = APIRouter(prefix="/api")

Id = Annotated[int, Path(gt=-(2**53), lt=2**53)]
Name = Annotated[str, Query(min_length=1, max_length=100, pattern=r"^[^\x00]*$")]
# A form sends a blank for a date that is not filled in.
Day = Annotated[date | None, BeforeValidator(lambda text: text or None)]

_RESULTS = """
    select m.match_id, m.league, m.season, m.match_date, m.home_team, m.away_team, m.home_goals,
        m.away_goals, m.data_status, home_xg, away_xg, home_win_prob, draw_prob, away_win_prob,
        likeliest_home_goals, likeliest_away_goals
    from matches as m left join expected_scorelines using (match_id)
    where is_played and {where} order by m.match_date desc, match_id desc
"""
_LEADING_PLAYERS = """
    select player_id, player, team, attempts, goals, xg, assists, xg_assisted from player_seasons
    where league = ? and season = ? order by goals desc, xg desc, player_id limit 15
"""
_SEASON_STATE = """
    select any_value(missing) as missing, any_value(results_to) as results_to,
        any_value(is_finished) as is_finished,
        count(*) filter (where is_played) as played,
        count(*) filter (where data_status = 'result_only') as result_only,
        count(*) filter (
            where not is_played and not is_stopped and called_off is null and match_date < ?
        ) as overdue
    from seasons join matches using (league, season) where league = ? and season = ?
"""
_STORED_CHANCES = """
    select f.*, list(prob order by position) as position_probs
    from (
        from season_forecasts semi join (from seasons where not is_over) using (league, season)
        where league = ? and season = ? qualify made_on = max(made_on) over ()
    ) as f join season_positions using (league, season, made_on, team_id)
    group by all order by sum(prob * position)
"""


@router.get("/status")
def status(db: Db, site: OurSite) -> Json:
    """How fresh the data is, what it covers, and the latest results."""
    return records(db, "from freshness")[0] | {
        "is_simulated": site.home.is_simulated,
        "has_report": site.home.report.exists(),
        "coverage": records(db, "from coverage"),
        "results": records(db, _RESULTS.format(where="true") + "limit 10"),
    }


@router.get("/search")
def search(db: Db, q: Annotated[str, Query(max_length=100)]) -> Json:
    """Teams and players whose names hold every word, in any case, with or without accents."""
    return find(db, q)


@router.get("/leagues/{league}/{season}")
def league_season(db: Db, site: OurSite, league: str, season: Id, as_of: Day = None) -> Json:
    """The table, results, leading players, and forecasts for the fixtures and the season.

    The season's chances are those of the day `as_of`, or else the latest while it is in progress.
    """
    seasons = scalar(db, "select list(distinct season) from matches where league = ?", league)
    if season not in (seasons or ()):
        raise HTTPException(404, f"The warehouse has no season {season} of {league!r}.")
    coming = coming_forecasts(db, Filter(league, season), site.today)
    return {
        "league": league,
        "season": season,
        "seasons": sorted(seasons),
        **records(db, _SEASON_STATE, site.today, league, season)[0],
        "table": records(db, "from league_table(?, ?)", league, season),
        "rulings": records(
            db, "from rulings where league = ? and season = ? order by ruled_on", league, season
        ),
        "results": records(
            db, _RESULTS.format(where="m.league = ? and m.season = ?"), league, season
        ),
        "forecasts": records(db, coming),
        "chances": _chances(db, league, season, as_of),
        "players": records(db, _LEADING_PLAYERS, league, season),
    }


def _chances(db: Connection, league: str, season: int, day: date | None) -> list[Json]:
    if not day:
        return records(db, _STORED_CHANCES, league, season)
    with _as_bad_request():
        return list(Outlook.on(HeldSeason(db, league, season), day).chances().to_dict("records"))


@contextmanager
def _as_bad_request() -> Iterator[None]:
    try:
        yield
    except WarehouseError as error:
        raise HTTPException(422, str(error)) from None


@router.get("/predict")
def predict(
    db: Db, site: OurSite, home: Name, away: Name, neutral: bool = False, as_of: Day = None
) -> Json:
    """The forecast for any two clubs of one league, by name or id, and their past meetings."""
    with _as_bad_request():
        ids = [one_team(db, int(n) if re.fullmatch(r"-?\d{1,15}", n) else n) for n in (home, away)]
        row, grid = forecast(db, ids[0], ids[1], as_of or site.today, neutral)
    cells = ((*score, prob) for score, prob in np.ndenumerate(grid))
    meetings = f"home_team_id in {ids} and away_team_id in {ids}"
    found: Json = row.to_dict("records")[0]
    return found | {"grid": _grid(cells), "meetings": records(db, _RESULTS.format(where=meetings))}


def _grid(cells: Iterable[tuple[Any, ...]]) -> list[list[float]]:
    grid = [[0.0] * (GRID_GOALS + 1) for _ in range(GRID_GOALS + 1)]
    for home, away, prob in cells:
        grid[min(home, GRID_GOALS)][min(away, GRID_GOALS)] += float(prob)
    return grid


@router.get("/matches/{match_id}")
def match(db: Db, site: OurSite, match_id: Id) -> Json:
    """A match with its shots and score grid. One that is still to be played has its forecast."""
    found, own = one_row(db, "matches", "match_id", match_id), f"where match_id = {match_id}"
    latest = f"forecast_probabilities {own} qualify made_on = max(made_on) over ()"
    cells = f"scoreline_probabilities {own}" if found["is_played"] else latest
    chances = db.execute(f"select home_goals, away_goals, prob from {cells}").fetchall()
    shots = f"""
        select s.*, assister is not null as is_assisted,
            if(is_own_goal, null, [left_foot_shots, right_foot_shots]) as foot_shots
        from ({SHOTS.format(where=f"match_id = {match_id}")}) as s
        left join internal.foot_history using (shot_id) order by shot_id
    """
    return found | {
        "is_to_come": not (found["is_played"] or found["called_off"])
        and found["match_date"] >= site.today,
        "scorelines": {r["xg_source"]: r for r in records(db, f"from scoreline_comparison {own}")},
        "forecast": next(iter(records(db, f"from last_forecasts {own}")), None),
        "grid": _grid(chances) if chances else None,
        "shots": records(db, shots),
        "running_xg": records(db, f"from running_xg {own} order by shot_id"),
    }


@router.get("/teams/{team_id}")
def team(db: Db, site: OurSite, team_id: Id, filters: Chosen) -> Json:
    """A team's attempts by player and by match, those conceded, its ratings and coming fixtures."""
    coming = coming_forecasts(db, Filter(), site.today)
    rated = "select rated_on, season, xg_for, xg_against from team_rating_history where team_id = ?"
    found = shooting(db, "team", team_id, filters)
    ratings = records(db, f"{rated} order by rated_on", team_id)
    return found | {
        "ratings": [
            row for row in ratings if found["filters"]["season"] in ("all", str(row["season"]))
        ],
        "forecasts": records(db, f"from ({coming}) where {involves(team_id)} order by match_date"),
    }


@router.get("/players/{player_id}")
def player(db: Db, player_id: Id, filters: Chosen) -> Json:
    """A player's attempts, by season and by match."""
    return shooting(db, "player", player_id, filters)


@router.get("/choices")
def choices(site: OurSite) -> Json:
    """The situations, body parts and last actions that go together, commonest first."""
    return site.calculator().choices


@router.post("/score")
def score(site: OurSite, shots: Shots) -> Json:
    """xG for any shots, in order of play, and the scoreline that they make."""
    return site.calculator().score(shots)
