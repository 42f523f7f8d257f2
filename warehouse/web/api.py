"""The JSON API. The pages show what these same functions return."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query
from pydantic import BeforeValidator

from warehouse.connection import records
from warehouse.errors import WarehouseError
from warehouse.forecasts.held_season import HeldSeason
from warehouse.forecasts.seasons import weekly_chances
from warehouse.lookup import one_team
from warehouse.query.filters import Filter, coming_forecasts
from warehouse.web import league as league_page
from warehouse.web.calculator import Shots
from warehouse.web.match import held_match, prediction
from warehouse.web.profile import profile
from warehouse.web.results import results
from warehouse.web.search import find
from warehouse.web.shooting import Chosen, Json, involves, shooting
from warehouse.web.site import Db, OurSite

router = APIRouter(prefix="/api")

Id = Annotated[int, Path(gt=-(2**53), lt=2**53)]
Name = Annotated[str, Query(min_length=1, max_length=100, pattern=r"^[^\x00]*$")]
# A form sends a blank for a date that is not filled in.
Day = Annotated[date | None, BeforeValidator(lambda text: text or None)]


@router.get("/status")
def status(db: Db, site: OurSite) -> Json:
    """How fresh the data is, what it covers, and the latest results."""
    return records(db, "from freshness")[0] | {
        "is_simulated": site.home.is_simulated,
        "has_report": site.home.report.exists(),
        "coverage": records(db, "from coverage"),
        "results": results(db, "true", most=10),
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
    with as_bad_request():
        return league_page.league_season(db, league, season, site.today, as_of)


@router.get("/leagues/{league}/{season}/race")
def race(db: Db, site: OurSite, league: str, season: Id) -> Json:
    """Each club's chances on each Tuesday of the season. It takes a few seconds."""
    with as_bad_request():
        weeks = weekly_chances(HeldSeason(db, league, season), site.today)
    return {"weeks": weeks.drop(columns="position_probs").to_dict("records")}


@contextmanager
def as_bad_request() -> Iterator[None]:
    try:
        yield
    except WarehouseError as error:
        raise HTTPException(422, str(error)) from None


@router.get("/predict")
def predict(
    db: Db, site: OurSite, home: Name, away: Name, neutral: bool = False, as_of: Day = None
) -> Json:
    """The forecast for any two clubs of one league, by name or id, and their past meetings."""
    day = as_of or site.today
    names_or_ids = (
        int(name) if re.fullmatch(r"-?\d{1,15}", name) else name for name in (home, away)
    )
    with as_bad_request():
        return prediction(db, [one_team(db, team, day) for team in names_or_ids], day, neutral)


@router.get("/matches/{match_id}")
def match(db: Db, site: OurSite, match_id: Id) -> Json:
    """A match with its shots, line-ups and score grid. One that is to come has its preview."""
    return held_match(db, match_id, site.today)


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
    """A player's attempts by season and by match, rates per 90, percentiles and finishing."""
    found = shooting(db, "player", player_id, filters)
    season = found["filters"]["season"]
    return found | profile(db, player_id, None if season == "all" else int(season))


@router.get("/choices")
def choices(site: OurSite) -> Json:
    """The situations, body parts and last actions that go together, commonest first."""
    return site.calculator().choices


@router.post("/score")
def score(site: OurSite, shots: Shots) -> Json:
    """xG for any shots, in order of play, and the scoreline that they make."""
    return site.calculator().score(shots)
