"""Two players' percentiles, side by side."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from warehouse import lookup
from warehouse.charts.style import BLUE, GREY, ORANGE, framed, styled
from warehouse.connection import Connection, HomePath, scalar
from warehouse.current import connect_current
from warehouse.errors import WarehouseError
from warehouse.names import STATISTICS, in_words, league_name, season_name


def plot_players(
    player: str | int, other: str | int, season: int | str | None = None, *, home: HomePath = None
) -> Figure:
    """Draw two players' rates per 90, as percentiles among their like positions and leagues.

    By default each is shown in their last season with enough minutes.
    """
    with connect_current(home) as db:
        year = lookup.start_year(db, season) if season else None
        both = [_percentiles(db, lookup.one_player(db, each), year) for each in (player, other)]
    shown = [name for name in STATISTICS if any(name in rows.index for rows in both)]
    title = " and ".join(rows["player"].iloc[0] for rows in both)
    subtitle = (
        "The bars are percentiles among players of a like position, in the same league and season. "
        "The figures are per 90 minutes."
    )
    with styled():
        figure, body = framed(title, subtitle, (9, 5.4), home)
        panel, places = body.subplots(), np.arange(len(shown))
        for rows, colour, shift in zip(both, (BLUE, ORANGE), (-0.2, 0.2), strict=True):
            values = rows.reindex(shown)
            bars = panel.barh(places + shift, values["percentile"], 0.38, color=colour)
            panel.bar_label(bars, [f"{rate:.2f}" for rate in values["per_90"]], padding=4, size=9)
            bars.set_label(" " + _description(rows.iloc[0]))
        panel.axvline(50, color=GREY, lw=1, ls="--", zorder=0)
        panel.set_yticks(places, [STATISTICS[name] for name in shown])
        panel.set(xlabel="Percentile", xlim=(0, 108), xticks=range(0, 101, 25))
        panel.invert_yaxis()
        panel.grid(False, axis="y")
        body.legend(loc="outside upper left")
    return figure


def _percentiles(db: Connection, player_id: int, season: int | None) -> pd.DataFrame:
    """Return a player's rows of one season. In one with two leagues, the longer spell counts."""
    rows = db.execute(f"""
        from player_percentiles where player_id = {player_id} and {lookup.in_season(season)}
        qualify rank() over (order by season desc, minutes desc, league) = 1
    """).df()
    if rows.empty:
        name = scalar(db, f"select player from players where player_id = {player_id}")
        when = f" in {season_name(season)}" if season else ""
        raise WarehouseError(
            f"{name} has no percentiles{when}. They need an outfield position, and enough minutes "
            "in matches whose line-ups are held: 900, or early in a season as few as 270."
        )
    return rows.set_index("statistic")


def _description(row: pd.Series) -> str:
    return (
        f"{row['player']}: {row['minutes']:,} minutes, among {row['peers']} "
        f"{in_words(row['position_group']).lower()}s of {league_name(row['league'])} "
        f"{season_name(row['season'])}"
    )
