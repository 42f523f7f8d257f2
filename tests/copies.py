"""Simulated leagues in the layouts of the two public copies."""

from datetime import date
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import rdata

from etl.simulation.league import SimulatedLeague
from tests.helpers import shots_of

SEASONS = (2020, 2021)
_SNAKE_CASE = {
    "X": "x", "Y": "y", "xG": "x_g", "shotType": "shot_type", "lastAction": "last_action",
    "xGChain": "x_g_chain", "xGBuildup": "x_g_buildup",
}  # fmt: skip


def small_league(league="EPL"):
    return SimulatedLeague(league, clubs=4)


def rds_shots(league="EPL"):
    """Two seasons as worldfootballR has them: the side's column changes, and ids are doubles."""
    shots = pd.concat([shots_of(small_league(league), season) for season in SEASONS])
    is_late = shots["season"] == "2021"
    shots = shots.assign(
        league=league, h_a=shots["h_a"].mask(is_late), home_away=shots["h_a"].where(is_late)
    )
    numbers = "id minute X Y xG player_id season match_id h_goals a_goals".split()  # noqa: SIM905
    shots = shots.astype("string[python]").astype(dict.fromkeys(numbers, float))
    return shots.reset_index(drop=True)


def as_rds(shots):
    with TemporaryDirectory() as folder:
        rdata.write_rds(
            file := Path(folder, "shots.rds"), shots.reset_index(drop=True), compression=None
        )
        return file.read_bytes()


@cache
def rds_file(league="EPL", without_match=None):
    shots = rds_shots(league)
    return as_rds(shots[shots["match_id"] != without_match])


def pannadata_tables(league="EPL"):
    """Two seasons as pannadata has them, by the word in each file's name."""
    return {part: table.copy() for part, table in _pannadata_tables(league).items()}


@cache
def _pannadata_tables(league):
    simulated, parts = small_league(league), {"metadata": [], "shots": [], "roster": []}
    for season in SEASONS:
        for fixture in simulated.listing(season, date(2023, 1, 1))["dates"]:
            match, common = simulated.match(fixture), {"understat_id": fixture["id"]}
            row = common | {"match_date": fixture["datetime"], "season": str(season)}
            for name, side in (("home", "h"), ("away", "a")):
                shots = match["shots"][side]
                row |= {
                    f"{name}_team": fixture[side]["title"],
                    f"{name}_team_id": fixture[side]["id"],
                    f"{name}_score": int(fixture["goals"][side]),
                    f"{name}_xg": float(fixture["xG"][side]),
                    f"{name}_shots": sum(shot["result"] != "OwnGoal" for shot in shots),
                    f"{name}_deep": len(shots) // 2,
                    f"{name}_ppda": 240 / (12 + len(shots)),
                }
                parts["shots"] += [shot | common for shot in shots]
                line_up = match["rosters"][side].values()
                parts["roster"] += [player | common | {"h_a": side} for player in line_up]
            parts["metadata"].append(row | {"league": league.replace("_", " ")})
    return {part: pd.DataFrame(rows).rename(columns=_SNAKE_CASE) for part, rows in parts.items()}


def as_pannadata_files(tables):
    return {f"understat_{part}.parquet": table.to_parquet() for part, table in tables.items()}


def without_match(table, match_id):
    return table[table["understat_id"] != str(match_id)]
