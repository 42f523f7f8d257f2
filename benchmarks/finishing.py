"""Chooses how far `player_finishing` shrinks on seasons up to 2018/19, and judges it on later ones.

python -m benchmarks.finishing [HOME]
"""

import sys

import numpy as np
from scipy.special import xlogy

from warehouse.connection import Connection, connect

PRIORS = (0, 25, 50, 75, 100, 150, 200, 300, 500, np.inf)
"""The prior's worth in xG. With 0 it is the raw ratio, and with infinity there is no skill."""
_BEFORE_AND_AFTER = """
    select count_if(is_goal and d.season <= $1) as goals,
        sum(if(d.season <= $1, blend_xg, 0)) as earlier_xg,
        count_if(is_goal and d.season > $1) as later_goals,
        sum(if(d.season > $1, blend_xg, 0)) as later_xg
    from shot_details as d join matches using (match_id)
    where not is_penalty and is_reliable and d.season <= $2
    group by player_id having least(earlier_xg, later_xg) >= 3
"""


def deviances(db: Connection, fitted_to: int, judged_to: int) -> dict[float, float]:
    """Return the Poisson deviance of the later goals, for each prior. Lower is better."""
    players = db.execute(_BEFORE_AND_AFTER, [fitted_to, judged_to]).df()
    goals, xg, later_goals, later_xg = players.to_numpy(float).T
    found = {}
    for prior in PRIORS:
        # Half a goal keeps a raw ratio of 0 from being infinitely wrong.
        skill = 1 if np.isinf(prior) else np.maximum(goals + prior, 0.5) / (xg + prior)
        expected = skill * later_xg
        misfit = xlogy(later_goals, later_goals / expected) - later_goals + expected
        found[prior] = float(2 * misfit.sum())
    return found


def main() -> None:
    db = connect(*sys.argv[1:2])
    splits = [deviances(db, fitted_to, 2018) for fitted_to in (2015, 2016, 2017)]
    held_out = deviances(db, 2018, 2022)
    print("prior  to 2018/19  2019/20 to 2022/23")
    for prior in PRIORS:
        print(f"{prior:5} {sum(split[prior] for split in splits):11.1f} {held_out[prior]:19.1f}")


if __name__ == "__main__":
    main()
