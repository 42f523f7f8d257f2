"""The JSON API. The pages show what these same functions return."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query

from warehouse.connection import records, scalar
from warehouse.query.filters import Filter, coming_forecasts
from warehouse.web.calculator import GRID_GOALS, Shots
from warehouse.web.shooting import SHOTS, Chosen, Json, one_row, shooting
from warehouse.web.site import Db, OurSite

router = APIRouter(prefix="/api")

Id = Annotated[int, Path(gt=-(2**53), lt=2**53)]

_RESULTS = """
    select m.match_id, m.league, m.season, m.match_date, m.home_team, m.away_team, m.home_goals,
        m.away_goals, m.data_status, home_xg, away_xg, home_win_prob, draw_prob, away_win_prob,
        likeliest_home_goals, likeliest_away_goals
    from matches as m left join expected_scorelines using (match_id)
    where is_played and {where} order by m.match_date desc, match_id desc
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
    words = q.split()
    named = " and ".join(["contains(fold_name({0}), fold_name(?))"] * len(words)) or "false"
    teams = f"""
        from teams semi join (from team_aliases where {named.format("alias")}) using (team_id)
        order by team limit 20
    """
    players = f"""
        select player_id, p.player, latest_team,
            count(*) filter (where not is_own_goal) as shots
        from (from players where {named.format("player")}) as p left join shots using (player_id)
        group by all order by shots desc, player_id limit 30
    """
    return {"teams": records(db, teams, *words), "players": records(db, players, *words)}


@router.get("/leagues/{league}/{season}")
def league_season(db: Db, site: OurSite, league: str, season: Id) -> Json:
    """The table, the results, and forecasts for the fixtures to come."""
    seasons = scalar(db, "select list(distinct season) from matches where league = ?", league)
    if season not in (seasons or ()):
        raise HTTPException(404, f"The warehouse has no season {season} of {league!r}.")
    coming = coming_forecasts(db, Filter(league, season), site.today)
    return {
        "league": league,
        "season": season,
        "seasons": sorted(seasons),
        "missing": scalar(
            db, "select missing from seasons where league = ? and season = ?", league, season
        ),
        "table": records(db, "from league_table(?, ?)", league, season),
        "rulings": records(
            db, "from rulings where league = ? and season = ? order by ruled_on", league, season
        ),
        "results": records(
            db, _RESULTS.format(where="m.league = ? and m.season = ?"), league, season
        ),
        "forecasts": records(db, coming),
    }


@router.get("/matches/{match_id}")
def match(db: Db, match_id: Id) -> Json:
    """A match with its shots and score grid. One that is still to be played has its forecast."""
    found, own = one_row(db, "matches", "match_id", match_id), f"where match_id = {match_id}"
    latest = "qualify made_on = max(made_on) over ()"
    cells = "scoreline_probabilities" if found["is_played"] else "forecast_probabilities"
    chances = db.execute(f"""
        select least(home_goals, {GRID_GOALS}), least(away_goals, {GRID_GOALS}), sum(prob)
        from (from {cells} {own} {"" if found["is_played"] else latest}) group by all
    """).fetchall()
    grid = [[0.0] * (GRID_GOALS + 1) for _ in range(GRID_GOALS + 1)]
    for home, away, prob in chances:
        grid[home][away] = prob
    shots = f"""
        select s.*, assister is not null as is_assisted,
            if(is_own_goal, null, [left_foot_shots, right_foot_shots]) as foot_shots
        from ({SHOTS.format(where=f"match_id = {match_id}")}) as s
        left join internal.foot_history using (shot_id) order by shot_id
    """
    return found | {
        "scorelines": {r["xg_source"]: r for r in records(db, f"from scoreline_comparison {own}")},
        "forecast": next(iter(records(db, f"from forecasts {own} {latest}")), None),
        "grid": grid if chances else None,
        "shots": records(db, shots),
        "running_xg": records(db, f"from running_xg {own} order by shot_id"),
    }


@router.get("/teams/{team_id}")
def team(db: Db, team_id: Id, filters: Chosen) -> Json:
    """A team's attempts, by player and by match."""
    return shooting(db, "team", team_id, filters)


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
