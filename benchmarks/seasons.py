"""Season forecasts at a quarter, half and three quarters of each season, against the final table.

python -m benchmarks.seasons HOME FIRST_SEASON LAST_SEASON [SPREAD...]
"""

import sys
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from warehouse.connection import Connection, connect
from warehouse.forecasts.held_season import HeldSeason
from warehouse.forecasts.outlook import Outlook
from warehouse.model.season import SPREAD

_DAYS = """
    select league, season, any_value(relegated), quantile_disc(match_date, [0.25, 0.5, 0.75])
    from matches join seasons using (league, season) join internal.tie_breaks using (league, season)
    where season between ? and ? and not is_stopped group by league, season order by all
"""
_POINTS_A_MATCH_SD = 1.25


def backtest(db: Connection, first: int, last: int, spread: float = SPREAD) -> dict[str, float]:
    parts = []
    for league, season, relegated, days in db.execute(_DAYS, [first, last]).fetchall():
        final = db.execute("from league_table(?, ?)", [league, season]).df().set_index("team_id")
        parts += [_judged(db, league, season, day, relegated, final, spread) for day in days]
    return dict(pd.concat(parts).mean())


def _judged(
    db: Connection,
    league: str,
    season: int,
    day: date,
    relegated: int,
    final: pd.DataFrame,
    spread: float,
) -> pd.DataFrame:
    ours = (
        replace(Outlook.on(HeldSeason(db, league, season), day), spread=spread)
        .chances()
        .set_index("team_id")
    )
    final, safe = final.loc[ours.index], len(ours) - relegated
    # The yardstick: each club keeps its points per game, give or take chance and that rate's error.
    played, left = ours["played"].to_numpy(), (final["played"] - ours["played"]).to_numpy()
    noise = np.random.default_rng(0).standard_normal((20_000, len(ours)))
    totals = ours["points"].to_numpy() * (1 + left / played) + noise * _POINTS_A_MATCH_SD * np.sqrt(
        left * (1 + left / played)
    )
    places = (-totals).argsort(axis=1).argsort(axis=1) + 1
    won, went_down = final["position"] == 1, final["position"] > safe
    return pd.DataFrame(
        {
            "in_range": final["points"].between(ours["points_low"], ours["points_high"]),
            "title": (ours["title_prob"] - won) ** 2,
            "title_by_ppg": ((places == 1).mean(axis=0) - won) ** 2,
            "relegation": (ours["relegation_prob"] - went_down) ** 2,
            "relegation_by_ppg": ((places > safe).mean(axis=0) - went_down) ** 2,
        }
    )


def main(home: str, first: str, last: str, *spreads: str) -> None:
    for spread in map(float, spreads or [SPREAD]):
        found = backtest(connect(home), int(first), int(last), spread)
        print(
            f"spread {spread}:",
            *(f"{name} {value:.4f}" for name, value in found.items()),
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
