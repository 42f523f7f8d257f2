"""What the pages show of one match: a held one, or any two clubs' forecast."""

from collections.abc import Iterable
from datetime import date
from typing import Any

import numpy as np

from warehouse.connection import Connection, records, scalar
from warehouse.forecasts import DAYS_AHEAD
from warehouse.forecasts.any_fixture import forecast
from warehouse.model import Floats
from warehouse.model.score_grids import GRID_SIZE
from warehouse.web import preview
from warehouse.web.calculator import GRID_GOALS
from warehouse.web.results import AWARDS, results
from warehouse.web.shooting import SHOTS, Json, one_row

_POSITIONS = [
    "gk", "dr", "dc", "dl", "dmr", "dmc", "dml", "mr", "mc", "ml", "amr", "amc", "aml", "fwr", "fw",
    "fwl",
]  # fmt: skip
_LINE_UPS = f"""
    select player_id, player, side, position, minutes, is_starter, yellow_cards, red_cards
    from appearances semi join internal.timed_line_ups using (match_id, team_id) where match_id = ?
    order by list_position({_POSITIONS}, position) nulls last, minutes desc, player
"""


def held_match(db: Connection, match_id: int, today: date) -> Json:
    found, where_match = (
        one_row(db, "matches", "match_id", match_id),
        f"where match_id = {match_id}",
    )
    found["is_to_come"] = (
        not found["is_played"] and not found["called_off"] and found["match_date"] >= today
    )
    latest = f"forecast_probabilities {where_match} qualify made_on = max(made_on) over ()"
    grid_query = f"scoreline_probabilities {where_match}" if found["is_played"] else latest
    chances = db.execute(f"select home_goals, away_goals, prob from {grid_query}").fetchall()
    shots = f"""
        select s.*, assister is not null as is_assisted, shot_id != chain_id as is_rebound,
            if(is_own_goal, null, [left_foot_shots, right_foot_shots]) as foot_shots
        from ({SHOTS.format(where=f"match_id = {match_id}")}) as s
        left join internal.foot_history using (shot_id)
        left join internal.shot_sequence using (shot_id) order by shot_id
    """
    found |= {
        "award": next(iter(records(db, f"from ({AWARDS}) {where_match}")), None),
        "scorelines": {
            r["xg_source"]: r for r in records(db, f"from scoreline_comparison {where_match}")
        },
        "forecast": next(iter(records(db, f"from last_forecasts {where_match}")), None),
        "grid": _grid(chances, GRID_GOALS + 1).tolist() if chances else None,
        "shots": records(db, shots),
        "running_xg": records(db, f"from running_xg {where_match} order by shot_id"),
        "line_ups": records(db, _LINE_UPS, match_id),
        "standings": [],
        "stakes": [],
        "markets": [],
    }
    if found["is_to_come"]:
        team_ids = [found["home_team_id"], found["away_team_id"]]
        day = found["match_date"]
        found["standings"] = preview.standings(db, found["league"], found["season"], team_ids, day)
        found["stakes"] = records(db, f"from match_stakes {where_match}")
        if chances:
            found["markets"] = preview.usual_markets(_grid(chances, GRID_SIZE))
    return found


def prediction(db: Connection, team_ids: list[int], day: date, is_neutral: bool) -> Json:
    """Return two clubs' forecast and preview, and their meetings before the day.

    `fixture_id` is their match, if it falls in the days for which there are stakes.
    """
    home_id, away_id = team_ids
    row, grid = forecast(db, home_id, away_id, day, is_neutral)
    found: Json = row.to_dict("records")[0]
    cells = ((*score, prob) for score, prob in np.ndenumerate(grid))
    meetings = f"home_team_id in {team_ids} and away_team_id in {team_ids} and m.match_date < ?"
    fixture = f"""
        select match_id from matches where home_team_id = ? and away_team_id = ?
            and called_off is null and match_date - ?::date between 0 and {DAYS_AHEAD}
    """
    return found | {
        "grid": _grid(cells, GRID_GOALS + 1).tolist(),
        "meetings": results(db, meetings, day),
        "standings": preview.standings(db, found["league"], found["season"], team_ids, day),
        "markets": preview.usual_markets(grid),
        "fixture_id": None if is_neutral else scalar(db, fixture, home_id, away_id, day),
    }


def _grid(cells: Iterable[tuple[Any, ...]], size: int) -> Floats:
    """Return the chances of scores as a grid, whose last row and column take all higher ones."""
    grid = np.zeros((size, size))
    for home, away, prob in cells:
        grid[min(home, size - 1), min(away, size - 1)] += prob
    return grid
