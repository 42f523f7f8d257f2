"""A player's shot map."""

from matplotlib.figure import Figure

from warehouse import lookup
from warehouse.charts import pitches
from warehouse.charts.style import BLUE, framed, styled
from warehouse.connection import HomePath, scalar
from warehouse.current import connect_current
from warehouse.errors import WarehouseError
from warehouse.names import counted, span_name
from warehouse.pitch import LENGTH_M, METRES, UNDERSTAT

_DEPTH_M = 40


def plot_player(
    player: str | int, season: int | str | None = None, *, home: HomePath = None
) -> Figure:
    """Where a player's shots were taken, in one season or in all. `player` is a name or an id."""
    with connect_current(home) as db:
        own = f"player_id = {lookup.one_player(db, player)}"
        name = scalar(db, f"select player from players where {own}")
        own += f" and season = {lookup.start_year(db, season)}" if season else ""
        shots = db.execute(
            "select season, team, x, y, xg, result = 'goal' as is_goal from shots "
            f"join shot_xg using (shot_id) where {own} order by season, shot_id"
        ).df()
    if shots.empty:
        when = f" in {season}" if season else ""
        raise WarehouseError(f"{name} has no shots with xG{when}.")
    up, across = UNDERSTAT.to(METRES, shots["x"], shots["y"])
    far = int((up < LENGTH_M - _DEPTH_M).sum())
    subtitle = (
        f"{', '.join(shots['team'].unique())}, "
        f"{span_name(shots['season'].min(), shots['season'].max())}. "
        f"{counted(len(shots), 'shot')}, {counted(shots['is_goal'].sum(), 'goal')} and "
        f"{shots['xg'].sum():.1f} xG, with penalties."
    )
    if far:
        subtitle += f" {counted(far, 'shot')} from over {_DEPTH_M} m, shown at the edge."
    with styled():
        figure, body = framed(f"{name}’s shots", subtitle, (8, 5.9), home)
        panel, scale = body.subplots(), 0.6 if len(shots) > 300 else 1
        pitches.draw_goal_end(panel, _DEPTH_M + 1)
        pitches.draw_shots(panel, across, up.clip(LENGTH_M - _DEPTH_M), shots, BLUE, scale)
        pitches.shot_legend(panel, scale)
    return figure
