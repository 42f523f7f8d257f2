"""What the chart of a match shows, read from the warehouse."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from warehouse import lookup
from warehouse.charts import pitches
from warehouse.connection import Connection, records, scalar
from warehouse.errors import WarehouseError
from warehouse.model import Floats, scorelines
from warehouse.names import season_name
from warehouse.xg_sources import XgSource


@dataclass(frozen=True)
class MatchData:
    match: dict[str, Any]
    """Its row of `expected_scorelines`, with the chosen xG, and its `data_note`."""
    attempts: pd.DataFrame
    running_xg: pd.DataFrame
    """Like the view of that name, with `is_penalty`."""
    grid: Floats
    """The chance of each score, by home goals and away goals."""
    red_cards: list[dict[str, Any]]
    """Each has a side and a player. Its minute is None unless the player started."""


def find_match(
    db: Connection, home_team: str | int, away_team: str | int, season: int | None
) -> int:
    """Return the id of two clubs' match in a season, by default their last one with shots."""
    home_id, away_id = (lookup.team_in_season(db, team, season) for team in (home_team, away_team))
    match_id = scalar(db, f"""
        select arg_max(match_id, match_date) from matches
        semi join expected_scorelines using (match_id)
        where home_team_id = {home_id} and away_team_id = {away_id}
            and {lookup.in_season(season)}
    """)  # fmt: skip
    if match_id is None:
        when = f" in {season_name(season)}" if season else ""
        raise WarehouseError(
            f"No match {home_team} v {away_team}{when} has shots with xG. "
            "The home club comes first."
        )
    return int(match_id)


def read_match(db: Connection, match_id: int, source: XgSource) -> MatchData | None:
    own = f"match_id = {match_id}"
    found = records(db, f"""
        from ({source.scorelines}) join (select match_id, data_note from matches) using (match_id)
        where {own}
    """)  # fmt: skip
    if not found:
        return None
    shots = db.execute(f"""
        select match_id, shot_id, minute, player, is_own_goal, chain_id,
            (side = 'home') != is_own_goal as is_home, result in ('goal', 'own_goal') as is_goal,
            situation = 'penalty' and not is_own_goal as is_penalty, {source.prefix}xg as value,
            coalesce(internal.chain_gain(value, match_id, chain_id, shot_id), 0) as gain
        from (from shots where {own}) left join shot_xg using (shot_id, match_id)
        left join internal.shot_sequence using (shot_id)
        order by shot_id
    """).df()
    running_xg = shots.assign(
        side=np.where(shots["is_home"], "home", "away"),
        home_running_xg=shots["gain"].where(shots["is_home"], 0).cumsum(),
        away_running_xg=shots["gain"].mask(shots["is_home"], 0).cumsum(),
    )
    attempts = shots[~shots["is_own_goal"]]
    own_goal_rate = scalar(db, "select own_goal_rate from models where is_current")
    goals = scorelines.from_shots(
        np.array([match_id]), attempts, attempts["value"].to_numpy(float), own_goal_rate
    )
    red_cards = records(db, f"""
        select side, player, if(is_starter, minutes, null) as minute
        from appearances where {own} and red_cards > 0 order by minute, player
    """)  # fmt: skip
    return MatchData(
        found[0],
        db.execute(pitches.shots_query(own, source)).df(),
        running_xg,
        np.outer(goals.home[0], goals.away[0]),
        red_cards,
    )
