"""What the page of a league's season shows."""

from datetime import date

from fastapi import HTTPException

from warehouse.connection import Connection, records
from warehouse.forecasts.held_season import HeldSeason
from warehouse.forecasts.outlook import Outlook
from warehouse.names import league_name, season_name
from warehouse.query.filters import Filter, coming_forecasts
from warehouse.web.results import results
from warehouse.web.shooting import Json

_LEADERS = """
    select player_id, any_value(player) as player, string_agg(team, ', ' order by team) as team,
        sum(attempts)::integer as attempts, sum(goals)::integer as goals, sum(xg) as xg,
        sum(assists)::integer as assists, sum(xg_assisted) as xg_assisted
    from player_seasons where league = ? and season = ? group by player_id
    order by goals desc, xg desc, player_id
"""
_LEADERS_SHOWN = 15
_LEADING_BY = ("attempts", "goals", "xg", "assists", "xg_assisted")
_SEASON_STATE = """
    select any_value(missing) as missing, any_value(results_to) as results_to,
        any_value(is_finished) as is_finished, any_value(is_stopped and is_over) as is_stopped,
        count(*) filter (where is_played) as played,
        count(*) filter (where data_status = 'result_only') as result_only,
        count(*) filter (
            where not is_played and not seasons.is_stopped and called_off is null and match_date < ?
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


def league_season(
    db: Connection, league: str, season: int, today: date, as_of: date | None
) -> Json:
    held = records(db, "select season, shots from coverage where league = ? order by 1", league)
    if season not in [row["season"] for row in held]:
        name = f"{league_name(league)} {season_name(season)}"
        raise HTTPException(404, f"The warehouse does not have {name}.")
    in_season = "league = ? and season = ?"
    found: Json = {
        "league": league,
        "season": season,
        "seasons": [row["season"] for row in held],
        "seasons_with_shots": [row["season"] for row in held if row["shots"]],
        **records(db, _SEASON_STATE, today, league, season)[0],
        "table": records(db, "from league_table(?, ?)", league, season),
        "rulings": records(db, f"from rulings where {in_season} order by ruled_on", league, season),
        "results": results(db, "m.league = ? and m.season = ?", league, season),
        "forecasts": [],
        "chances": [],
        "stakes": [],
    }
    found["players"] = _leaders(db, league, season) if season in found["seasons_with_shots"] else []
    if not found["is_finished"]:
        found["forecasts"] = records(db, coming_forecasts(db, Filter(league, season), today))
        found["chances"] = records(db, _STORED_CHANCES, league, season)
        found["stakes"] = records(db, f"from match_stakes where {in_season}", league, season)
    if as_of:
        outlook = Outlook.on(HeldSeason(db, league, season), as_of)
        found["chances"] = outlook.chances().to_dict("records")
    return found


def _leaders(db: Connection, league: str, season: int) -> list[Json]:
    """Return the players who are among the best by any one figure, over all their clubs."""
    players, leading = records(db, _LEADERS, league, season), set()
    for figure in _LEADING_BY:
        ranked = sorted(players, key=lambda row: -(row[figure] or 0))
        leading |= {row["player_id"] for row in ranked[:_LEADERS_SHOWN]}
    return [row for row in players if row["player_id"] in leading]
