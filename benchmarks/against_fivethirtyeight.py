"""The backtest beside FiveThirtyEight's forecasts, match by match, from 2019/20 on.

python -m benchmarks.against_fivethirtyeight [HOME]
"""

import sys

from benchmarks.harness import SHARED
from warehouse import connect

_RPS = "(pow({0}.home_win_prob - home_won, 2) + pow({0}.away_win_prob - away_won, 2)) / 2"
_PAIRED = f"""
    select count(*), avg(ours), avg(theirs), avg(ours - theirs),
        1.96 * stddev(ours - theirs) / sqrt(count(*))
    from (
        select {_RPS.format("r")} as ours, {_RPS.format("f")} as theirs
        from internal.forecast_results as r join read_csv(?) as f using (match_id)
        where is_backtest and r.season >= 2019
    )
"""


def main() -> None:
    file = str(SHARED / "reference/fivethirtyeight.csv.gz")
    (row,) = connect(*sys.argv[1:2]).execute(_PAIRED, [file]).fetchall()
    print("{:,} matches: RPS {:.4f} against {:.4f}, a difference of {:+.4f} ± {:.4f}".format(*row))


if __name__ == "__main__":
    main()
